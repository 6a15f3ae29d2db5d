"""What the analysis takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

# With fewer students, a correlation's 90% range covers more than half of its scale.
FEWEST_STUDENTS = 10


@dataclass(frozen=True, eq=False)
class Picks:
    """The options chosen in one question. A student who is `known` and ticked nothing left it blank."""

    ticked: Mask  # students × options
    known: Mask  # students: their response is on record, and they saw these very options
    credits: Sequence[float]
    is_single: bool = True


@dataclass(frozen=True, eq=False)
class Answers:
    """Who was asked what must not depend on how well they were doing."""

    points: Array  # students × questions, NaN where not asked; the questions on trial come last
    maxima: Array
    trials: int = 0
    picks: Mapping[int, Picks] = field(default_factory=dict)
    # For each random draw, the questions that it picks from, and how many it picks.
    draws: Sequence[tuple[Sequence[int], int]] = ()
    # Adaptive attempts by row, each with its estimated share of the total. Those rows hold only the questions that
    # were given at random, which the estimate does not rest on.
    estimates: Mapping[int, float] = field(default_factory=dict)

    @cached_property
    def fixed(self) -> list[int]:
        """The questions that every full test asks."""
        drawn = {question for candidates, _ in self.draws for question in candidates}
        return [question for question in range(len(self.maxima) - self.trials) if question not in drawn]

    @property
    def length(self) -> int:
        """How many questions count in a full test."""
        return len(self.fixed) + sum(count for _, count in self.draws)

    @cached_property
    def counted(self) -> Array:
        """The points that make up the totals of full tests, and NaN for all else."""
        counted = self.points.copy()
        counted[list(self.estimates)] = np.nan
        counted[:, counted.shape[1] - self.trials :] = np.nan
        return counted

    @cached_property
    def asked(self) -> Array:
        return 1.0 - np.isnan(self.counted)

    @cached_property
    def means(self) -> Array:
        return np.asarray(np.nansum(self.counted, axis=0) / self.asked.sum(axis=0).clip(1))

    @cached_property
    def deviations(self) -> Array:
        """How far each of the `counted` lies above its question's mean, and 0 for all else."""
        return np.nan_to_num(self.counted - self.means)
