from curricula.admin import storyboards

__all__ = ["storyboards"]
