from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from eduadapt.bulk_reading import read_values
from sequences.models import Trait, TraitValue


def levels_of(traits: Iterable[Trait]) -> dict[UUID, dict[str, str]]:
    """Return each learner's current level by the trait's name. An unknown level is left out."""
    names = {trait.pk: trait.name for trait in traits}
    values = TraitValue.objects.filter(trait__in=names).order_by("known_at", "pk")
    latest = {(learner, trait): level for learner, trait, level in read_values(values, "learner", "trait", "level")}
    levels: dict[UUID, dict[str, str]] = defaultdict(dict)
    for (learner, trait), level in latest.items():
        if level:
            levels[learner][names[trait]] = level
    return levels
