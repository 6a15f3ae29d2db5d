from sequences.admin import findings, questionnaires, studies

__all__ = ["findings", "questionnaires", "studies"]
