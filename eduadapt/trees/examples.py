"""The table that trees and rules learn from, indexed so that one pass counts every possible test."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Scores and weights that differ by less than this are tied, so that rounding never decides anything.
TIE = 1e-6


def first_best(scores: Floats) -> Indices:
    """The position, along the last axis, of the first score that ties with the highest."""
    return np.asarray((scores >= scores.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1))


def smallest_side(weight: Floats | float, class_count: int, floor: float) -> Floats:
    """C4.5's least weight on either side of a threshold: a tenth of an average class, from `floor` up to 25."""
    return np.maximum(np.minimum(weight * (0.1 / class_count), 25.0), floor)


@dataclass(frozen=True)
class Tally:
    """Some rows' weight at each value of each column. Missing values are left out."""

    levels: Floats  # columns × levels: the values in rising order, some of which these rows may lack
    weights: Floats  # classes × columns × levels

    def thresholds(self, least: Floats | float) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """Cut every column just above each of its values but the last.

        Returns the weights below and above (2 × classes × columns × cuts), their sums over classes, and which cuts
        follow a value that the rows have and leave `least` (one number, or one a column) on both sides.
        """
        running = self.weights.cumsum(axis=2)
        below = running[:, :, :-1]
        sides = np.array([below, running[:, :, -1:] - below])
        sizes = sides.sum(axis=1)
        return sides, sizes, (np.minimum(*sizes) > least - TIE) & self.weights[:, :, :-1].any(axis=0)

    def midpoint_above(self, column: int, level: int) -> float:
        """A threshold halfway between this value and the next one that the rows have."""
        step = 1 + self.weights[:, column, level + 1 :].any(axis=0).argmax()
        below, above = self.levels[column, level], self.levels[column, level + step]
        # Rounding puts the midpoint of two decimals exactly on a third, such as 0.67 between 0.66 and 0.68.
        middle = round(float(below / 2 + above / 2), 10)
        return middle if below <= middle < above else float(below)


class Examples:
    """Features (rows × columns, NaN where missing) and each row's class, numbered from 0.

    `categories` gives the number of categories of each nominal column, whose values number them from 0.
    Every other column is numeric.
    """

    def __init__(
        self, features: ArrayLike, labels: ArrayLike, class_count: int, categories: Mapping[int, int] | None = None
    ) -> None:
        self.features: Floats = np.asarray(features, dtype=np.float64)
        self.class_count = class_count
        self.categories = dict(categories or {})
        self._check(np.asarray(labels))
        self.labels: Indices = np.asarray(labels, dtype=np.intp)
        self._levels, self._cells = self._index(np.arange(len(self)))

    def __len__(self) -> int:
        return len(self.features)

    def class_weights(self, rows: Indices, weights: Floats | None = None) -> Floats:
        return np.bincount(self.labels[rows], weights, self.class_count).astype(np.float64, copy=False)

    def tally(self, rows: Indices, weights: Floats | None = None) -> Tally:
        # A few rows of a many-valued column are ranked afresh, so that their cost follows their number.
        few = self._levels.shape[1] > 2 * len(rows)
        levels, cells = self._index(rows) if few else (self._levels, self._cells.take(rows, axis=0))
        size = self.class_count * levels.size
        sums = np.bincount(cells.ravel(), None if weights is None else weights.repeat(len(levels)), size + 1)
        return Tally(levels, sums[:size].astype(np.float64, copy=False).reshape(self.class_count, *levels.shape))

    def greatest_value_up_to(self, column: int, limit: float) -> float:
        levels = self._levels[column]
        return float(levels[levels.searchsorted(limit, side="right") - 1])

    def _index(self, rows: Indices) -> tuple[Floats, Indices]:
        """Each column's values, and each feature's place in a flat tally. Missing ones go just past its end."""
        features = self.features[rows]
        columns = np.arange(features.shape[1])
        order = features.argsort(axis=0)
        rising = features[order, columns]
        rising_ranks = np.zeros_like(order)
        np.cumsum(rising[1:] > rising[:-1], axis=0, out=rising_ranks[1:])
        ranks = np.empty_like(order)
        ranks[order, columns] = rising_ranks

        known = ~np.isnan(features)
        levels = np.full((len(columns), ranks.max(initial=0) + 1), np.inf)
        places = columns * levels.shape[1] + ranks
        levels.put(places[known], features[known])
        cells = self.labels[rows, None] * levels.size + places
        return levels, np.where(known, cells, self.class_count * levels.size)

    def _check(self, labels: NDArray[np.generic]) -> None:
        if self.features.ndim != 2 or labels.shape != self.features.shape[:1]:
            raise ValueError("Features must be a table with one row for each label.")
        if np.isinf(self.features).any():
            raise ValueError("Features must be finite, or NaN where they are missing.")
        if self.class_count < 1 or not np.isin(labels, np.arange(self.class_count)).all():
            raise ValueError(f"Labels must number the {self.class_count} classes from 0.")
        for column, count in self.categories.items():
            values = self.features[:, column]
            if not np.isin(values[~np.isnan(values)], np.arange(count)).all():
                raise ValueError(f"Column {column} must number its {count} categories from 0.")
