from eduadapt.portraits.models.attention import AttentionRules, Note, Signs
from eduadapt.portraits.models.digest import Digest, KnownRisk
from eduadapt.portraits.models.portraits import ClassPortrait, PastPortrait, Portrait
from eduadapt.portraits.models.tables import ImportedColumn, ImportedRow, ImportedTable
from eduadapt.portraits.models.warning import Forecast, PassModel, Risk

__all__ = [
    "AttentionRules",
    "ClassPortrait",
    "Digest",
    "Forecast",
    "ImportedColumn",
    "ImportedRow",
    "ImportedTable",
    "KnownRisk",
    "Note",
    "PassModel",
    "PastPortrait",
    "Portrait",
    "Risk",
    "Signs",
]
