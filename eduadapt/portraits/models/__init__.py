from eduadapt.portraits.models.attention import AttentionRules, Note, Signs, Survey
from eduadapt.portraits.models.tables import ImportedColumn, ImportedRow, ImportedTable

__all__ = ["AttentionRules", "ImportedColumn", "ImportedRow", "ImportedTable", "Note", "Signs", "Survey"]
