from curricula.admin import programmes, storyboards, transcripts

__all__ = ["programmes", "storyboards", "transcripts"]
