"""Finding the columns that are worked out from the others, whatever their headings."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

# In fewer rows than this, a question may equal the sum of the others by chance.
ROWS_THAT_CONVINCE = 5


def find_totals(names: list[str], points: NDArray[np.float64]) -> dict[int, bool]:
    """Columns that equal the sum, or the percentage, of their neighbours; and whether chance is ruled out.

    `points` is students × columns, NaN where a cell is empty.
    """
    # Q7 among Q1 to Q6 is a question, whatever it holds.
    patterns = [re.sub(r"\d+", "0", name.casefold()) for name in names]
    uses = Counter(patterns)
    lone = [column for column, pattern in enumerate(patterns) if uses[pattern] == 1]
    found: dict[int, bool] = {}
    if not lone:
        return found
    earned = np.nan_to_num(points)
    for order in (range(len(names)), range(len(names) - 1, -1, -1)):
        # Running sums of the questions so far, and of those since the last subtotal; each beside its count of terms.
        whole, part = np.zeros((2, 2, len(points)))
        for column in order:
            if column in lone and column not in found:
                evidence = max(_evidence(points[:, column], *sums) for sums in (whole, part))
                if evidence:
                    found[column] = evidence >= ROWS_THAT_CONVINCE
            if found.get(column):
                part[:] = 0
            else:
                terms = np.stack([earned[:, column], earned[:, column] > 0])
                whole += terms
                part += terms
    return found


def _evidence(values: NDArray[np.float64], sums: NDArray[np.float64], terms: NDArray[np.float64]) -> int:
    """The number of rows with a sum of several terms, if `values` follow `sums` in every row; else none."""
    known = ~np.isnan(values)
    values, sums, terms = values[known], sums[known], terms[known]
    telling = int((terms > 1).sum())
    if not telling or not values.any():
        return 0
    if np.allclose(values, sums, atol=0.011):
        return telling
    scale = values.sum() / sums.sum()
    is_percentage = scale > 1 and values.max() <= 100 and len(np.unique(sums)) >= 4 and values.max() > 20
    return telling if is_percentage and np.allclose(values, scale * sums, atol=1) else 0
