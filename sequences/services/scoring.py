"""Keep a course's traits, and its students' levels, in line with a named questionnaire."""

from collections.abc import Iterable

from django.db.models import Q

from eduadapt.tables import heading_key
from sequences.models import Trait, TraitValue
from sequences.models.questionnaires import Item, Questionnaire, Reply, Scale
from sequences.queries.scoring import Layout
from sequences.queries.traits import levels_of
from sequences.services.traits import set_sensitive, store_levels


def link_traits(questionnaire: Questionnaire, layout: Layout) -> None:
    """Give each scale and chosen item its trait. One that the course already has under that name is shared."""
    activity = questionnaire.activity
    sources = [] if questionnaire.is_anonymous else list(layout.trait_sources())
    linked = {source: _trait_for(questionnaire, layout, source, name, levels) for source, name, levels in sources}
    everything: list[Scale | Item] = [*layout.scales, *layout.every_item]
    for source in everything:
        trait = linked.get(source)
        if source.trait_id != (trait and trait.pk):
            source.trait = trait
            source.save(update_fields=["trait"])
    dropped = Trait.objects.filter(source=activity).exclude(pk__in=[trait.pk for trait in linked.values()])
    dropped.filter(values=None, studies=None, scales=None, items=None).delete()
    dropped.update(source=None)


def _trait_for(
    questionnaire: Questionnaire, layout: Layout, source: Scale | Item, name: str, levels: list[str]
) -> Trait:
    activity = questionnaire.activity
    traits = Trait.objects.filter(course=activity.course_id)
    others = Questionnaire.objects.exclude(pk=questionnaire.pk)
    own = traits.exclude(Q(scales__questionnaire__in=others) | Q(items__questionnaire__in=others))
    # A renamed trait keeps its row, which studies point to.
    trait = (
        next((each for each in traits if heading_key(each.name) == heading_key(name)), None)
        or own.filter(pk=source.trait_id or 0, source=activity).first()
        or Trait(course_id=activity.course_id)
    )
    trait.source_id = trait.source_id or activity.pk
    if trait.source_id == activity.pk:
        trait.name = name
    # An earlier level stays while a student has it, or another questionnaire may give it.
    if trait.pk and own.filter(pk=trait.pk).exists():
        held = {each[trait.name] for each in levels_of([trait]).values()}
        trait.levels = [level for level in trait.levels if level in held]
    trait.levels = list(dict.fromkeys([*levels, *trait.levels]))
    parts = layout.parts_of[source] if isinstance(source, Scale) else []
    trait.save()
    if source.is_sensitive or any(part.is_sensitive for part in parts):
        set_sensitive(trait, sensitive=True)
    return trait


def record_levels(layout: Layout, replies: Iterable[Reply]) -> None:
    """Write only the levels that these finished replies did not give before, so that a later import stands."""
    traits = {str(source.trait_id) for source, _name, _levels in layout.trait_sources()}
    values, changed = [], []
    for reply in replies:
        levels = layout.trait_levels(reply.answers)
        if levels != reply.levels:
            values += [
                TraitValue(trait_id=int(trait), learner_id=reply.learner_id, level=levels.get(trait, ""))
                for trait in sorted(traits)
                if levels.get(trait) != reply.levels.get(trait)
            ]
            reply.levels = levels
            changed.append(reply)
    store_levels(values)
    Reply.objects.bulk_update(changed, ["levels"], batch_size=200)
