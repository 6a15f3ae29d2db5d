"""What the class portrait can show, and the ways of dividing a class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from eduadapt import registry
from eduadapt.courses.models import Course
from eduadapt.portraits.combining import table_of
from eduadapt.portraits.facts import CATEGORIES, GROUP, Column, FactTable

# A fact with more categories than this divides a class into scraps.
MOST_PARTS = 12


@dataclass(frozen=True)
class Split:
    key: str
    name: str
    parts: dict[str, list[int]]  # the places in the table of each part's students


def split_of(key: str, name: str, values: Iterable[object], unknown: str) -> Split:
    parts = defaultdict(list)
    for place, value in enumerate(values):
        parts[unknown if value is None else str(value)].append(place)
    return Split(key, name, dict(sorted(parts.items())))


def splits_of(course: Course, table: FactTable) -> list[Split]:
    """By group, as it stands now, and by each trait or other fact that has categories."""
    groups = dict(course.enrolments.values_list("learner", "group__name"))
    by_group = split_of(GROUP, _("Group"), map(groups.get, table.learners), _("No group"))
    others = (
        split_of(column.measure.key, column.measure.name, column.values, _("Not known"))
        for column in table.columns
        if column.measure.kind in CATEGORIES and column.measure.key != GROUP
    )
    return [
        each
        for each in (by_group, *others)
        if len(each.parts) > 1 and (each is by_group or len(each.parts) <= MOST_PARTS)
    ]


def part_of(column: Column, places: Sequence[int]) -> Column:
    """The column for some of its students."""
    out_of = [column.out_of[place] for place in places] if column.out_of else None
    estimated = [column.estimated[place] for place in places] if column.estimated else None
    return Column(column.measure, [column.values[place] for place in places], out_of, estimated)


def questionnaires_of(course: Course) -> list[registry.Questions]:
    return [each for source in registry.question_sources for each in source(course)]


def with_answers(table: FactTable, questions: registry.Questions | None) -> FactTable:
    """The same students at the same moment, with a column for each of these questions instead."""
    if questions is None or questions.answers is None:
        return replace(table, columns=[])
    return table_of(table.learners, questions.answers(), table.moment)
