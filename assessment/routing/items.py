"""How each question's score depends on ability: the generalised partial credit model (Muraki, 1992).

The chance of earning the share `x` of a question's points is proportional to `exp(slope * ability * x + intercept)`.
The intercept does not involve ability, so a score that the pilot never saw has a likelihood like any other.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from assessment.routing.interface import Scale

Array = NDArray[np.float64]

# The intercept of a level that only pads a question to the common number of levels.
IMPOSSIBLE = -1e4
ABILITY_LIMIT = 4.0
POINT_UNITS = 10_000


def ability_grid(questions: int) -> Array:
    """Abilities in standard deviations. A longer test measures more finely, so it gets a finer grid."""
    spacing = min(1 / 3, 3 / np.sqrt(questions))
    return np.linspace(-ABILITY_LIMIT, ABILITY_LIMIT, 2 * round(ABILITY_LIMIT / spacing) + 1)


def normalise(logs: Array, axis: int = -1) -> tuple[Array, Array]:
    """Return chances proportional to `exp(logs)`, and the log of what they were divided by."""
    peak = logs.max(axis=axis, keepdims=True)
    chances = np.exp(logs - peak)
    total = chances.sum(axis=axis, keepdims=True)
    return chances / total, (np.log(total) + peak).squeeze(axis)


@dataclass(frozen=True, eq=False)
class Curves:
    """Each question at each ability (questions × abilities), in shares of its points."""

    chances: Array  # questions × levels × abilities
    log_divisor: Array
    mean: Array
    variance: Array

    @classmethod
    def of(cls, levels: Array, intercepts: Array, slopes: Array, abilities: Array) -> Self:
        logs = (slopes[:, None] * levels)[:, :, None] * abilities + intercepts[:, :, None]
        chances, log_divisor = normalise(logs, axis=1)
        mean = (levels[:, None, :] @ chances)[:, 0]
        variance = (levels[:, None, :] ** 2 @ chances)[:, 0] - mean**2
        return cls(chances, log_divisor, mean, np.maximum(variance, 1e-12))


@dataclass(frozen=True, eq=False)
class ItemModel:
    """A fitted test. Nothing changes its arrays, so threads may share it."""

    scale: Scale
    levels: Array  # questions × levels: the shares of the points that can be earned
    intercepts: Array  # questions × levels
    slopes: Array  # questions
    abilities: Array  # the grid
    population: Array  # the share of students at each ability
    # Log-odds about the total are divided by this. Above 1, the model proved too sure on students it had not seen.
    caution: float = 1.0

    @cached_property
    def maxima(self) -> Array:
        return np.array(self.scale.maxima, dtype=float)

    @cached_property
    def cuts(self) -> Array:
        return np.array(self.scale.cuts, dtype=float)

    @cached_property
    def curves(self) -> Curves:
        return Curves.of(self.levels, self.intercepts, self.slopes, self.abilities)

    @cached_property
    def cumulants(self) -> Array:
        """The mean, variance and third moment of the points, which all add up: 3 × questions × abilities."""
        curves, maxima = self.curves, self.maxima[:, None]
        third = (curves.chances * (self.levels[:, :, None] - curves.mean[:, None, :]) ** 3).sum(axis=1)
        return np.stack([curves.mean * maxima, curves.variance * maxima**2, third * maxima**3])

    @cached_property
    def mean_squares(self) -> Array:
        return np.asarray(self.cumulants[1] + self.cumulants[0] ** 2)

    @cached_property
    def point_steps(self) -> tuple[Array, Array, Array]:
        """Rising amounts that totals may move by, the first of which divides every score.

        With them come each question's chance of a score off each (questions × amounts), and of any points at all.
        """
        scores = np.rint(self.levels * self.maxima[:, None] * POINT_UNITS).astype(np.int64)
        maxima = scores.max(axis=1)
        steps = np.unique([np.gcd.reduce(scores, axis=None), np.gcd.reduce(maxima), *maxima]).clip(1)
        chances = self.curves.chances @ self.population
        off = np.einsum("ql,qls->qs", chances, 1.0 * (scores[:, :, None] % steps > 0))
        return steps / POINT_UNITS, off, (chances * (scores > 0)).sum(axis=1)

    def shares(self, points: Array) -> Array:
        """Points as shares of each maximum. NaN stays NaN."""
        return shares_of(points, self.maxima)

    def to_json(self) -> dict[str, Any]:
        return {
            "maxima": self.maxima.tolist(),
            "cuts": self.cuts.tolist(),
            "caution": self.caution,
            **{name: getattr(self, name).tolist() for name in _ARRAYS},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        arrays = {name: np.array(data[name], dtype=float) for name in _ARRAYS}
        return cls(Scale(tuple(data["maxima"]), tuple(data["cuts"])), caution=data["caution"], **arrays)


_ARRAYS = ("levels", "intercepts", "slopes", "abilities", "population")


def shares_of(points: Array, maxima: Array) -> Array:
    """Points as shares from 0 to 1. A question worth nothing gives 0."""
    return np.asarray(np.clip(points, 0, maxima) / np.where(maxima > 0, maxima, 1))


def ability_chances(weighted_scores: Array, asked: Array, curves: Curves, abilities: Array, prior: Array) -> Array:
    """Each student's posterior (students × abilities), from the sum of slope × share and a 0/1 table of questions."""
    return normalise(np.log(prior) + weighted_scores[:, None] * abilities - asked @ curves.log_divisor)[0]
