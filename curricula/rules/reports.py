"""What a check finds. `queries.rule_wording` puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from curricula.rules.book import Group, Requisite


class Kind(StrEnum):
    # Of a subject in its term.
    UNKNOWN = "unknown"
    PAST = "past"
    NOT_OFFERED = "not_offered"
    PREREQUISITE = "prerequisite"
    COREQUISITE = "corequisite"
    TOGETHER = "together"
    # Of a term.
    OVERLOAD = "overload"
    # Of the whole plan: it does not reach the degree yet.
    MISSING = "missing"
    LOW_GRADE = "low_grade"
    GROUP_SHORT = "group_short"
    CREDITS_SHORT = "credits_short"
    # Only from `fill`: no plan at all can hold the subject.
    IMPOSSIBLE = "impossible"
    # Notes, which leave a plan valid.
    REPEAT = "repeat"
    LIGHT = "light"
    LATE = "late"


GAPS = (Kind.MISSING, Kind.LOW_GRADE, Kind.GROUP_SHORT, Kind.CREDITS_SHORT)


@dataclass(frozen=True)
class Problem:
    kind: Kind
    subject: str = ""
    term: int | None = None
    lacking: Requisite | None = None  # the part of a requisite that is not met
    amount: float = 0  # a term's credits, or what a group or the degree is short of
    group: Group | None = None
    better_term: int | None = None  # the nearest term in which the subject would break no rule

    @property
    def is_gap(self) -> bool:
        """The plan is unfinished, rather than wrong."""
        return self.kind in GAPS


class State(IntEnum):
    DONE = 0  # passed, transferred or waived
    IN_PROGRESS = 1
    PLANNED = 2


@dataclass(frozen=True)
class Tally:
    """Progress in one requirement, in credits or in subjects. `subjects` are those counted towards it."""

    needed: float
    done: float
    in_progress: float
    planned: float
    subjects: Mapping[str, State]
    group: Group | None = None

    @property
    def total(self) -> float:
        return round(self.done + self.in_progress + self.planned, 6)

    @property
    def short(self) -> float:
        return max(round(self.needed - self.total, 6), 0)


@dataclass(frozen=True)
class Progress:
    credits: Tally  # `needed` is the degree's total or, if that is more, what its requirements come to
    required: Tally  # in subjects
    groups: tuple[Tally, ...]
    loads: Mapping[int, float]  # the credits of each planned term


@dataclass(frozen=True)
class Report:
    problems: tuple[Problem, ...]
    notes: tuple[Problem, ...]
    progress: Progress

    @property
    def is_valid(self) -> bool:
        """The plan breaks no rule, and reaches the degree."""
        return not self.problems
