from curricula.admin import programmes, storyboards

__all__ = ["programmes", "storyboards"]
