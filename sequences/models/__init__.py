from sequences.models.findings import Analysis, PublishedRule
from sequences.models.questionnaires import Item, Questionnaire, Reply, Scale, Tally
from sequences.models.studies import Allocation, Completion, Handout, ImportedScore, Study, Unit, UnitFile
from sequences.models.traits import Trait, TraitValue

__all__ = [
    "Allocation",
    "Analysis",
    "Completion",
    "Handout",
    "ImportedScore",
    "Item",
    "PublishedRule",
    "Questionnaire",
    "Reply",
    "Scale",
    "Study",
    "Tally",
    "Trait",
    "TraitValue",
    "Unit",
    "UnitFile",
]
