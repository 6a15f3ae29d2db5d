from curricula.models.storyboards import Storyboard, StoryboardVersion, Walk

__all__ = ["Storyboard", "StoryboardVersion", "Walk"]
