"""One question's difficulty, discrimination and options."""

from dataclasses import dataclass
from math import atanh, sqrt, tanh

import numpy as np

from assessment.analysis.answers import FEWEST_STUDENTS, Array, Picks
from assessment.analysis.standing import Ranking
from assessment.routing.ranges import RANGE_DEVIATIONS, wilson_range

# What only one or two students did is no pattern, whoever they are.
FEWEST_ALIKE = 3


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Trend:
    """The correlation of something that students did with their rank on the other questions."""

    correlation: float
    students: int

    def errors_above(self, level: float) -> float:
        """How many standard errors it lies above the level, by Fisher's z."""
        return (_fisher(self.correlation) - _fisher(level)) * sqrt(self.students - 3)


@dataclass(frozen=True)
class Option:
    credit: float
    students: int
    share: float
    # The shares of the strongest and the weakest third who chose it.
    strong: float | None
    weak: float | None
    trend: Trend | None


@dataclass(frozen=True)
class Figures:
    students: int
    # The mean share of the points.
    difficulty: Estimate | None = None
    # The correlation with the total of the other questions.
    discrimination: Estimate | None = None
    trend: Trend | None = None
    # The mean shares of the points in the strongest and the weakest third.
    strong: float | None = None
    weak: float | None = None
    options: tuple[Option, ...] = ()
    blank: Option | None = None
    # The students whose choice of options is known.
    choosers: int = 0
    is_single: bool = True


def describe(shares: Array, standing: Array, picks: Picks | None) -> Figures:
    """`shares` and `standing` have a value, or NaN, for each student."""
    asked = ~np.isnan(shares)
    if not asked.any():
        return Figures(0)
    ranked = asked & ~np.isnan(standing)
    ranking = Ranking.of(standing[ranked])
    *options, blank = _options(picks, standing) if picks and picks.ticked.any() else [None]
    strong, weak = _thirds(shares[ranked], ranking)
    return Figures(
        students=int(asked.sum()),
        difficulty=_difficulty(shares[asked]),
        discrimination=_discrimination(shares[ranked], standing[ranked]),
        trend=_trend(shares[ranked], ranking.scores),
        strong=strong,
        weak=weak,
        options=tuple(filter(None, options)),
        blank=blank if blank and blank.students else None,
        choosers=int(picks.known.sum()) if picks and options else 0,
        is_single=picks is None or picks.is_single,
    )


def _difficulty(shares: Array) -> Estimate:
    """Partial credit varies less than right or wrong does, so each answer is worth more than one trial."""
    mean, count = float(shares.mean()), len(shares)
    most = mean * (1 - mean)
    # Two imagined students who got all or nothing keep a few equal marks from looking exact.
    variance = (count * float(shares.var()) + 2 * most) / (count + 2)
    return Estimate(mean, *wilson_range(mean, count * most / variance if variance > 1e-12 else count))


def _fisher(correlation: float) -> float:
    return atanh(min(max(correlation, -0.999), 0.999))


def _correlation(first: Array, second: Array) -> float | None:
    if len(first) < FEWEST_STUDENTS or min(np.ptp(first), np.ptp(second)) < 1e-9:
        return None
    first, second = first - first.mean(), second - second.mean()
    return float(first @ second) / sqrt(float(first @ first) * float(second @ second))


def _discrimination(shares: Array, standing: Array) -> Estimate | None:
    if (value := _correlation(shares, standing)) is None:
        return None
    centre, half = _fisher(value), RANGE_DEVIATIONS / sqrt(len(shares) - 3)
    return Estimate(value, min(tanh(centre - half), value), max(tanh(centre + half), value))


def _trend(outcomes: Array, scores: Array) -> Trend | None:
    value = _correlation(outcomes, scores)
    if value is None or (outcomes != np.median(outcomes)).sum() < FEWEST_ALIKE:
        return None
    return Trend(value, len(outcomes))


def _thirds(outcomes: Array, ranking: Ranking) -> tuple[float | None, float | None]:
    if len(outcomes) < FEWEST_STUDENTS:
        return None, None
    return float(np.average(outcomes, weights=ranking.strong)), float(np.average(outcomes, weights=ranking.weak))


def _options(picks: Picks, standing: Array) -> list[Option]:
    """Return each option, and last the blanks."""
    ticked, standing = picks.ticked[picks.known], standing[picks.known]
    answered, ranked = ticked.any(axis=1), ~np.isnan(standing)
    ranking = Ranking.of(standing[ranked])
    # Where weak students leave blanks, every option would seem to draw the strong. So trends leave blanks out.
    scores = Ranking.of(standing[ranked & answered]).scores
    return [
        Option(
            credit,
            int(chose.sum()),
            float(chose.mean()),
            *_thirds(chose[ranked], ranking),
            _trend(chose[ranked & answered], scores),
        )
        for credit, chose in zip([*picks.credits, 0.0], np.vstack([ticked.T, ~answered]).astype(float), strict=True)
    ]
