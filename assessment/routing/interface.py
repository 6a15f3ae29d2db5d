"""What every routing method takes and gives. Questions and bands are numbered from 0."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

# Points earned, students × questions. NaN means "not asked".
Points = NDArray[np.float64]
# Points earned so far by one student, by question.
Answers = Mapping[int, float]

MINIMUM_RESULTS = 25
DEFAULT_AGREEMENT = 0.9
# Sums of decimal points are inexact, and a total on a cut must not fall below it.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Scale:
    """A full test: each question's maximum, and the rising totals at which the second and later bands start."""

    maxima: tuple[float, ...]
    cuts: tuple[float, ...]

    @property
    def band_count(self) -> int:
        return len(self.cuts) + 1

    def band_of(self, total: float) -> int:
        return bisect_right(self.cuts, total + TOLERANCE)


@dataclass(frozen=True)
class Grouping:
    """The questions of each topic that must be touched, and of each shared passage."""

    topics: tuple[tuple[int, ...], ...] = ()
    passages: tuple[tuple[int, ...], ...] = ()

    def passage_of(self, question: int | None) -> tuple[int, ...]:
        return next((passage for passage in self.passages if question in passage), ())


UNGROUPED = Grouping()


@dataclass(frozen=True)
class Steering:
    """What shapes one student's route, besides their answers."""

    seed: int = 0
    topics: tuple[tuple[int, ...], ...] = ()
    passages: tuple[tuple[int, ...], ...] = ()
    # Put off with "give me another", in that order. Each comes back before the end.
    skipped: tuple[int, ...] = ()
    # The last of those was put off just now, so another question is owed.
    has_just_skipped: bool = False

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.topics, self.passages)

    def last_shown(self, answers: Answers) -> int | None:
        return self.skipped[-1] if self.has_just_skipped else next(reversed(list(answers)), None)

    def put_off(self, answers: Answers) -> list[int]:
        return [question for question in self.skipped if question not in answers]


UNSTEERED = Steering()


@dataclass(frozen=True)
class Step:
    """The next question, or None to stop; the likeliest band so far, and the chance that the full test gives it."""

    question: int | None
    band: int
    confidence: float


class Router(Protocol):
    """A trained method. It is immutable, and safe to share between threads."""

    def step(self, answers: Answers) -> Step:
        """Decide from the answers alone. It never names an answered question."""

    def to_json(self) -> dict[str, Any]: ...
