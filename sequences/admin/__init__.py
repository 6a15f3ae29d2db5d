from sequences.admin import questionnaires

__all__ = ["questionnaires"]
