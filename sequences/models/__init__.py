from sequences.models.findings import Analysis, PublishedRule
from sequences.models.studies import Allocation, Completion, Handout, ImportedScore, Study, Unit, UnitFile
from sequences.models.traits import Trait, TraitValue

__all__ = [
    "Allocation",
    "Analysis",
    "Completion",
    "Handout",
    "ImportedScore",
    "PublishedRule",
    "Study",
    "Trait",
    "TraitValue",
    "Unit",
    "UnitFile",
]
