"""What the estimates take, and what both methods answer with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]
Mask = NDArray[np.bool_]
# Told the share of the work that is done, 0 to 1.
Progress = Callable[[float], object]

# Seven intelligences and four learning styles, in any fixed order, each from 0 to 1, or NaN where it is not known.
Profile = Sequence[float]
DIMENSIONS = 11

# Five other people, even if whoever looks is in the history too.
SMALLEST_GROUP = 6
# The students with grades that `personal` needs.
FEWEST_STUDENTS = 10
# An 80% range leaves this share on each side, and reaches so many standard deviations.
TAIL = 0.1
REACH = NormalDist().inv_cdf(1 - TAIL)
# A smaller gain than this share of the scale is not worth changing a plan for: 0.01 on a scale of 0 to 4.
SMALLEST_GAIN = 0.0025


class Outcome(IntEnum):
    PLANNED = 0  # or in progress: its grade is to be estimated
    PASSED = 1
    FAILED = 2
    UNGRADED = 3  # withdrawn, audited, or planned as pass/fail
    TRANSFERRED = 4  # earned elsewhere, so it is part of neither a path nor a GPA


GRADED = (Outcome.PASSED, Outcome.FAILED)


class Entry(NamedTuple):
    """One attempt at a subject. Give the outcome whenever there is one: the points of a planned entry are not read."""

    term: int  # the student's own 1, 2, 3...
    subject: str
    credits: float
    points: float | None = None  # None for a pass/fail mark
    outcome: Outcome = Outcome.PLANNED

    @property
    def counts(self) -> bool:
        """Whether it has, or will have, points towards the GPA."""
        graded = self.points is not None and self.outcome in GRADED
        return self.credits > 0 and (graded or self.outcome == Outcome.PLANNED)


class Status(IntEnum):
    STUDYING = 0  # tells how hard subjects are, but has no final GPA yet
    GRADUATED = 1
    LEFT = 2


class Transcript(NamedTuple):
    entries: Sequence[Entry]
    status: Status = Status.GRADUATED
    profile: Profile | None = None


class Retake(StrEnum):
    """Which attempts at a subject count."""

    ALL = "all"
    LAST = "last"
    BEST = "best"


@dataclass(frozen=True)
class Grading:
    """The ends of the scale in points. Higher is better."""

    lowest: float
    highest: float
    retake: Retake = Retake.ALL

    def clip(self, points: float) -> float:
        return float(min(max(points, self.lowest), self.highest))

    @property
    def smallest_gain(self) -> float:
        return SMALLEST_GAIN * (self.highest - self.lowest)


@dataclass(frozen=True)
class Gain:
    """The expected change of the final GPA, with its 80% range. Offer it only if it is `worthwhile`."""

    change: float
    low: float
    high: float
    worthwhile: bool


class Reason(StrEnum):
    TOO_FEW_STUDENTS = "too_few_students"  # see FEWEST_STUDENTS and SMALLEST_GROUP
    NOTHING_GRADED = "nothing_graded"  # the plan has no subject that carries, or will carry, points
    NO_PROFILES = "no_profiles"  # too few questionnaires to tell who is similar


class NoEstimateError(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
