"""Between how hard a text feels, which has no ends, and the five stars."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from feedback.difficulty.records import EASIEST, HARDEST, JUST_RIGHT, Array, Indices

CUTS = np.arange(EASIEST, HARDEST) + 0.5
ROUNDING_VARIANCE = 1 / 12
# Ratings that all lie at one end would overshoot if each moved the whole way at once.
DAMPING = 0.7

# The inverse Mills ratio, as a table because NumPy has no error function.
_DISTANCES = np.linspace(-6, 4, 2001)
_MILLS = np.array([math.sqrt(2 / math.pi) * math.exp(-t * t / 2) / math.erfc(-t / math.sqrt(2)) for t in _DISTANCES])


def chances_above(felt: Array, variance: Array) -> Array:
    """(4, documents): the chance of more than 1, 2, 3 and 4 stars. Page's (1977) normal curve, good to 0.0002."""
    distance = (felt - CUTS[:, None]).astype(np.float32) / np.sqrt(variance, dtype=np.float32)
    chances: Array = 0.5 + 0.5 * np.tanh(distance * (0.7978846 + 0.0356774 * distance * distance))
    return chances


@dataclass(frozen=True)
class Readings:
    """Each rating as a measurement of what was felt, with a normal error.

    1 and 5 stars say only "at least this easy" or "this hard". What they measure depends on what was expected, and is
    found by expectation propagation (Minka, 2001).
    """

    stars: Indices
    values: Array
    variances: Array

    @classmethod
    def of(cls, stars: Indices) -> Self:
        ends = _ends(stars)
        return cls(stars, stars + 0.3 * ends, np.where(ends, 0.4, ROUNDING_VARIANCE))

    @property
    def has_ends(self) -> bool:
        return bool(_ends(self.stars).any())

    def refined(self, surprises: Array, precisions: Array) -> Self:
        """From how far each value lies above what the other ratings predict, and that prediction's precision."""
        ends = _ends(self.stars)
        expected, variance = self.values - surprises, 1 / precisions - self.variances
        deviation = np.sqrt(variance)
        distance = (ends * (expected - (self.stars - ends / 2)) / deviation).clip(_DISTANCES[0], _DISTANCES[-1])
        mills = np.interp(distance, _DISTANCES, _MILLS)
        narrowing = mills * (mills + distance)
        new, old = DAMPING * narrowing / (variance * (1 - narrowing)), (1 - DAMPING) / self.variances
        values = (new * (expected + ends * deviation / (mills + distance)) + old * self.values) / (new + old)
        return type(self)(
            self.stars, np.where(ends, values, self.values), np.where(ends, 1 / (new + old), self.variances)
        )


def _ends(stars: Indices) -> Array:
    """-1 for the easiest rating, 1 for the hardest, and 0 between."""
    return np.trunc((stars - JUST_RIGHT) / (HARDEST - JUST_RIGHT))
