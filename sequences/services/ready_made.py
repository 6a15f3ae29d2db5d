"""Start a questionnaire from a ready-made one."""

from itertools import chain, zip_longest

from django.db import transaction

from eduadapt.courses.models import Course
from sequences.models.questionnaires import Item, Questionnaire
from sequences.queries.scoring import even_cuts
from sequences.ready_made import READY_MADE
from sequences.ready_made.outline import Statements
from sequences.services.questionnaires import create_questionnaire, refresh


@transaction.atomic
def add_ready_made(course: Course, name: str) -> Questionnaire:
    """`name` is "traits", "habits" or "intelligences". Its traits exist from now on, with it as their source."""
    outline = READY_MADE[name]
    questionnaire = create_questionnaire(course, outline.title, introduction=outline.introduction, ready_made=name)
    by_scale = [_add_scale(questionnaire, statements) for statements in outline.scales]
    # Scales take turns, so that like statements do not stand together.
    items = [item for item in chain.from_iterable(zip_longest(*by_scale)) if item]
    items += [
        Item(
            kind=Item.Kind.CHOICE,
            text=choice.text,
            options=choice.options,
            trait_name=choice.trait,
            is_required=choice.is_required,
            is_sensitive=choice.is_sensitive,
        )
        for choice in outline.choices
    ]
    for position, item in enumerate(items):
        item.questionnaire, item.position = questionnaire, position
    Item.objects.bulk_create(items)
    refresh(questionnaire)
    return questionnaire


def _add_scale(questionnaire: Questionnaire, statements: Statements) -> list[Item]:
    scale = questionnaire.scales.create(
        name=statements.name,
        description=statements.description,
        levels=statements.levels,
        cuts=even_cuts(len(statements.levels)),
        part_of=questionnaire.scales.get_or_create(name=statements.part_of)[0] if statements.part_of else None,
    )
    texts = filter(None, chain.from_iterable(zip_longest(statements.raising, statements.lowering)))
    return [
        Item(kind=Item.Kind.LIKERT, text=text, scale=scale, is_reversed=text in statements.lowering) for text in texts
    ]
