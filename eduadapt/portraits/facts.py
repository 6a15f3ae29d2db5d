"""Dated facts about learners, which each app contributes, and the table that they make at a given moment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self
from uuid import UUID

Value = float | str


class Kind(StrEnum):
    """How a value reads, and how the facts of several origins make one value."""

    SHARE = "share"  # "64%": all the points earned, over all those on offer
    TALLY = "tally"  # "2 of 8": pooled as a share is
    COUNT = "count"  # "12": the sum
    SECONDS = "seconds"  # "41 s": all the time, over all the answers
    NUMBER = "number"  # the latest
    CATEGORY = "category"  # the latest
    HABIT = "habit"  # a category too, but the commonest
    CHANGE = "change"  # "down 12 points": the latest shares less the earlier ones, from -1 to 1
    DAYS = "days"  # "9 days": since the latest fact. One with the value 0 counts only while there is no other


CATEGORIES = (Kind.CATEGORY, Kind.HABIT)


@dataclass(frozen=True)
class Measure:
    """Something that can be known about a student."""

    key: str  # the same in a copy of the course, so that this year's facts meet last year's
    name: str
    family: str  # the heading that it stands under, such as "Topics"
    kind: Kind
    levels: tuple[str, ...] = ()  # the categories, where they have an order
    is_sensitive: bool = False  # feeds no model unless the teacher turns that on
    more_is_better: bool | None = None
    is_shown_to_students: bool = False  # each may see their own value
    restates: bool = False  # another measure says the same, so no model learns from this one
    note: str = ""  # what it means, where the name does not say

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {"kind": Kind(data["kind"]), "levels": tuple(data["levels"])}
        return cls(**data | typed)


# The keys of the measures that rules and pages ask for by name.
GROUP = "group"
MEAN_SCORE = "scores:mean"
SCORE_CHANGE = "scores:change"
LOWEST_BAND = "scores:lowest-band"
HOMEWORK_DONE = "homework:done"
HOMEWORK_LATE = "homework:late"
HOMEWORK_MISSED = "homework:missed"
DAYS_INACTIVE = "days-inactive"
# Each is followed by the lineage of a quiz.
QUIZ_SCORE = "score:"
QUIZ_BAND = "band:"
# Each is followed by a name.
TOPIC = "topic:"
TRAIT = "trait:"
QUESTION_TYPE = "type:"
# Starts the key of each item of a questionnaire.
ITEM = "item:"
# Columns stand in the order of how their keys begin, and any others after these.
ORDER = (
    *(GROUP, "scores:", "homework:", "stage:", TOPIC, QUESTION_TYPE),
    *(DAYS_INACTIVE, "habit:", QUIZ_SCORE, QUIZ_BAND, TRAIT),
)


@dataclass(frozen=True)
class Facts:
    """What one origin says of one measure. The sequences run side by side, with one place for each fact.

    A learner's later fact supersedes their earlier one from the same origin, and None takes it back.
    """

    measure: Measure
    origin: str  # the id of an activity or the key of an imported column
    learners: Sequence[UUID]
    values: Sequence[Value | None]
    known_at: Sequence[datetime]
    out_of: Sequence[float] | None = None  # without it, a share is given from 0 to 1
    estimated: Sequence[bool] | None = None
    is_withheld: bool = False  # from students, as a draft's results are


class Said(NamedTuple):
    """One fact, for a source that finds them one by one."""

    learner: UUID
    value: Value | None
    known_at: datetime
    out_of: float | None = None
    is_estimate: bool = False


class Band(NamedTuple):
    """The band that a learner's finished work is in."""

    learner: UUID
    name: str
    number: int  # 0 is the lowest
    done_at: datetime


def facts_of(
    origin: str | UUID, measures: Iterable[tuple[Measure, Sequence[Said]]], *, is_withheld: bool = False
) -> Iterator[Facts]:
    for measure, said in measures:
        if said:
            learners, values, known_at, out_of, estimated = zip(*said, strict=True)
            on_offer = None if out_of[0] is None else out_of
            yield Facts(measure, str(origin), learners, values, known_at, on_offer, estimated, is_withheld)


def score_measure(key: str, name: str, family: str, *, note: str = "") -> Measure:
    return Measure(key, name, family, Kind.SHARE, more_is_better=True, is_shown_to_students=True, note=note)


@dataclass(frozen=True)
class Column:
    """One measure, for each student of a table. None is unknown, and never zero."""

    measure: Measure
    values: list[Value | None]  # a share or tally runs from 0 to 1
    out_of: list[float | None] | None = None
    estimated: list[bool] | None = None  # None where every value is exact
    known_at: list[datetime | None] | None = None  # a stored table leaves these out


@dataclass(frozen=True)
class FactTable:
    learners: list[UUID]
    columns: list[Column]
    moment: datetime

    def column(self, key: str) -> Column | None:
        return next((column for column in self.columns if column.measure.key == key), None)
