"""Split results for cross-validation. Only a complete result has a full-test band to test against."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from assessment.routing.interface import Points, Scale


def complete(points: Points) -> NDArray[np.intp]:
    """The rows in which every question was asked."""
    return np.flatnonzero(~np.isnan(points).any(axis=1))


def full_test_bands(points: Points, scale: Scale) -> NDArray[np.intp]:
    """The band of each complete row."""
    return np.array([scale.band_of(total) for total in points[complete(points)].sum(axis=1)], dtype=np.intp)


def folds(points: Points, count: int) -> Iterator[tuple[Points, Points]]:
    """Yield (training, held-out) rows. Incomplete rows always train."""
    rows = np.random.default_rng(0).permutation(complete(points))
    for fold in range(min(count, len(rows))):
        yield np.delete(points, rows[fold::count], axis=0), points[rows[fold::count]]


def seeds_for(sizes: Sequence[int]) -> list[NDArray[np.intp]]:
    """A seed for each student in groups of these sizes. As in a class, no two share one."""
    return np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
