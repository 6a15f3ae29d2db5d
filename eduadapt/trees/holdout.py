"""Setting a stratified third of the rows aside, for pruning a rule.

Rules change a good deal with the rows held out. These are the rows that Weka holds out with its default seed, so
that the same table gives the same rules in both.
"""

from collections import deque
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from eduadapt.trees.examples import Indices

FOLDS = 3
# The generator that the Java platform specifies for java.util.Random.
MULTIPLIER, INCREMENT, SEED = 0x5DEECE66D, 11, 1


def line_up(rows: Indices, labels: Indices, default: int) -> Indices:
    """Order rows for `hold_out`: after the default class, each class joins behind, or ahead if it is larger."""
    own = labels[rows]
    line: Indices = rows[own == default]
    for label in np.unique(own[own != default]):
        joining = rows[own == label]
        line = np.concatenate([joining, line] if len(joining) > len(line) else [line, joining])
    return line


def hold_out(rows: Indices, is_target: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """The rows to grow a rule on, and the rows to prune it on. `is_target` has an entry for each row of the table."""
    shuffled = rows[_shuffled_positions(len(rows))]
    leads = is_target[shuffled] == is_target[shuffled[0]]
    # Swapping each row of the first row's kind to the front moves the first of the others behind the rest.
    others: deque[int] = deque()
    passed = np.diff(np.flatnonzero(~leads), append=len(rows)) - 1
    for row, swaps in zip(shuffled[~leads].tolist(), passed.tolist(), strict=True):
        others.append(row)
        others.rotate(-swaps)
    dealt = np.concatenate([shuffled[leads], np.array(others, dtype=np.intp)])
    return np.concatenate([dealt[fold::FOLDS] for fold in range(FOLDS - 1)]), dealt[FOLDS - 1 :: FOLDS]


@lru_cache(maxsize=256)
def _shuffled_positions(count: int) -> Indices:
    """A Fisher–Yates shuffle from the last position down."""
    powers = np.full(count - 1, MULTIPLIER, dtype=np.uint64).cumprod()
    states = powers * np.uint64(SEED ^ MULTIPLIER) + (powers.cumsum() - powers + np.uint64(1)) * np.uint64(INCREMENT)
    bits = (states % 2**48 >> 17).astype(np.int64)
    bounds = np.arange(count, 1, -1)
    draws = np.where(bounds & (bounds - 1), bits % bounds, bits * bounds >> 31)
    positions = list(range(count))
    for last, drawn in zip(range(count - 1, 0, -1), draws.tolist(), strict=True):
        positions[last], positions[drawn] = positions[drawn], positions[last]
    return np.array(positions)
