from sequences.models.studies import Allocation, Completion, Handout, ImportedScore, Study, Unit
from sequences.models.traits import Trait, TraitValue

__all__ = ["Allocation", "Completion", "Handout", "ImportedScore", "Study", "Trait", "TraitValue", "Unit"]
