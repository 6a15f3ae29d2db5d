"""Cohorts of past students, and how several make one history that a model cannot cheat on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import accumulate
from operator import and_, eq
from typing import Any
from uuid import UUID

import numpy as np
from django.utils.translation import gettext as _

from eduadapt.courses import names
from eduadapt.portraits.facts import CATEGORIES, Column, Value
from eduadapt.portraits.prediction import FEWEST_STUDENTS, Inputs

# Of the namesakes who would not agree by luck, this share must agree for two tables to be of the same students.
LEAST_AGREEING = 0.6
# A class lies far from the past if this share of it is under the first of these quantiles, or over the second.
# The first is nearer, since a count so far falls short of a whole term's while staying within its range.
FAR_SHARE = 0.9
USUAL_QUANTILES = (0.25, 0.95)
FEWEST_TO_BE_FAR = 5

Row = tuple[Value | None, ...]


@dataclass(frozen=True)
class Cohort:
    """A course or a table of past students. Its lists run side by side."""

    source: UUID
    name: str
    students: list[Any] = field(default_factory=list)  # the ids of learners, or of a table's rows
    passed: list[bool | None] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)  # known by the point of term, and before the outcome
    later: list[Column] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    withdrawn: int = 0
    early: frozenset[int] = frozenset()  # the places of those whose outcome is older than these facts
    repeats: int = 0  # students who are in a newer cohort too, and so have no outcome in this one
    outcome_began: datetime | None = None
    problem: str = ""

    @property
    def with_outcome(self) -> list[int]:
        """The places of those to learn from."""
        return [place for place, passed in enumerate(self.passed) if passed is not None and place not in self.early]

    @property
    def inputs(self) -> Inputs:
        return Inputs.from_columns({column.measure.key: column.values for column in self.columns}, len(self.students))

    def known(self) -> dict[str, list[Value]]:
        """The values of those to learn from, by measure. One that none of them has is absent."""
        places = self.with_outcome
        values = {each.measure.key: map(each.values.__getitem__, places) for each in self.columns}
        return {key: known for key, own in values.items() if (known := [each for each in own if each is not None])}

    def unused(self, problem: str) -> "Cohort":
        return Cohort(self.source, self.name, problem=problem)


def each_student_once(cohorts: list[Cohort]) -> list[Cohort]:
    """In the first cohort that has them, or a model could be tested on students whom it had learnt from."""
    kept: list[Cohort] = []
    for cohort in cohorts:
        seen = {each.students[place] for each in kept for place in each.with_outcome}
        repeats = {place for place in cohort.with_outcome if cohort.students[place] in seen}
        repeats = repeats.union(*(_imported_again(cohort, each) for each in kept))
        passed = [None if place in repeats else each for place, each in enumerate(cohort.passed)]
        kept.append(replace(cohort, passed=passed, repeats=len(repeats)))
    return kept


def _imported_again(cohort: Cohort, other: Cohort) -> set[int]:
    """The places of namesakes, if they agree far more than strangers do. Labels such as 1, 2, 3 recur every year."""
    ours, theirs = ({each.measure.key: each.values for each in one.columns + one.later} for one in (cohort, other))
    keys, own_places, other_places = ours.keys() & theirs.keys(), _by_label(cohort), _by_label(other)
    pairs = [(place, other_places[label]) for label, place in own_places.items() if label in other_places]
    if not keys:
        return set()
    own = [(cohort.passed[place], *(ours[key][place] for key in keys)) for place, _twin in pairs]
    twins = [(other.passed[twin], *(theirs[key][twin] for key in keys)) for _place, twin in pairs]
    half = len(pairs) // 2
    luck = _agreeing(own, twins[half:] + twins[:half])
    are_the_same = _agreeing(own, twins) - luck > LEAST_AGREEING * (len(pairs) - luck)
    return {place for place, _twin in pairs} if are_the_same else set()


def _by_label(cohort: Cohort) -> dict[tuple[str, int], int]:
    """Those with one label, or with none, go by their order."""
    counts: Counter[str] = Counter()
    places = {}
    for place in cohort.with_outcome:
        counts[label := names.key(cohort.labels[place])] += 1
        places[label, counts[label]] = place
    return places


def _agreeing(rows: Sequence[Row], others: Sequence[Row]) -> int:
    """How many pairs have the same outcome, which stands first, and at least half of their cells the same."""
    pairs = zip(rows, others, strict=True)
    return sum(one[0] == two[0] and 2 * sum(map(eq, one[1:], two[1:])) >= len(one) - 1 for one, two in pairs)


def on_common_ground(cohorts: list[Cohort], keys: set[str]) -> tuple[list[Cohort], set[str]]:
    """Drop measures or cohorts until every cohort has every measure, keeping as many cells as may be.

    Otherwise an empty cell would stand for a year, and pass on that year's pass rate.
    """
    held = [(keys & cohort.known().keys(), len(cohort.with_outcome)) for cohort in cohorts]

    def worth(chosen: set[str]) -> tuple[bool, int, int]:
        students = sum(count for own, count in held if chosen <= own)
        return students >= FEWEST_STUDENTS, students * len(chosen), students

    richest_first = sorted((own for own, _count in held if own), key=len, reverse=True)
    best = max(filter(None, [*richest_first, *accumulate(richest_first, and_)]), key=worth, default=set[str]())
    problem = _("It lacks facts that the others have.")
    pairs = zip(cohorts, held, strict=True)
    return [cohort.unused(problem) if count and not best <= own else cohort for cohort, (own, count) in pairs], best


def far_from_the_past(this_class: Cohort, cohorts: list[Cohort]) -> set[str]:
    """The measures that must mean something else here, as a count so far does beside a whole term's."""
    past = [cohort.known() for cohort in cohorts if cohort.source != this_class.source]
    far = set()
    for column in this_class.columns:
        ours = np.array([value for value in column.values if value is not None])
        theirs = [value for known in past for value in known.get(column.measure.key, ())]
        if column.measure.kind not in CATEGORIES and min(len(ours), len(theirs)) >= FEWEST_TO_BE_FAR:
            low, high = np.quantile(np.array(theirs, dtype=float), USUAL_QUANTILES)
            if max((ours < low).mean(), (ours > high).mean()) >= FAR_SHARE:
                far.add(column.measure.key)
    return far
