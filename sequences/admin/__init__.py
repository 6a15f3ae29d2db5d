from sequences.admin import findings, questionnaires

__all__ = ["findings", "questionnaires"]
