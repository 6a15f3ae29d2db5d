from eduadapt.portraits.models.attention import AttentionRules, Note, Signs, Survey
from eduadapt.portraits.models.portraits import ClassPortrait, Portrait
from eduadapt.portraits.models.tables import ImportedColumn, ImportedRow, ImportedTable

__all__ = [
    "AttentionRules",
    "ClassPortrait",
    "ImportedColumn",
    "ImportedRow",
    "ImportedTable",
    "Note",
    "Portrait",
    "Signs",
    "Survey",
]
