from curricula.admin import plans, programmes, storyboards, transcripts

__all__ = ["plans", "programmes", "storyboards", "transcripts"]
