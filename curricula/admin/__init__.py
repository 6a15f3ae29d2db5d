from curricula.admin import forecasts, plans, programmes, storyboards, transcripts

__all__ = ["forecasts", "plans", "programmes", "storyboards", "transcripts"]
