"""Learning ripple-down rules (Gaines and Compton 1995), with the defaults of Weka's Ridor.

Each exception is grown on two thirds of the rows and pruned on the rest (IREP: Fürnkranz and Widmer 1994).
"""

import numpy as np
from numpy.typing import NDArray

from eduadapt.trees.examples import TIE, Examples, Indices, first_best, smallest_side
from eduadapt.trees.holdout import FOLDS, hold_out, line_up
from eduadapt.trees.rules import Condition, Rule, meeting_all

Conditions = tuple[Condition, ...]

MOST_CLASSES = 100
MIN_COVER = 2
LEAST_PRECISION = 0.5
# Ridor refines an exception on every row that meets it, even those that an earlier one takes, so its work and its
# rules multiply with each class. Where one level would use each row more often than this, rows are shared out instead.
MOST_REUSE = 5


def learn_rules(examples: Examples) -> Rule:
    """Learn from numeric columns. Each level of exceptions settles one class, so rules nest no deeper than that."""
    if examples.categories:
        raise ValueError("Rules are learnt from numeric columns only.")
    if examples.class_count > MOST_CLASSES:
        raise ValueError(f"Rules can tell at most {MOST_CLASSES} classes apart.")
    rows = np.arange(len(examples))
    return _learn_rule(examples, (), rows, rows, MOST_REUSE)


def _learn_rule(examples: Examples, conditions: Conditions, rows: Indices, taken: Indices, reuse: float) -> Rule:
    """Learn from `rows`, which meet the conditions and have unsettled classes. `taken` are the rows it will decide."""
    counts = tuple(map(int, examples.class_weights(taken)))
    label, found = _best_default(examples, rows)
    if not found:
        return Rule(conditions, label, counts)

    unsettled = rows[examples.labels[rows] != label]
    lessons = [unsettled[meeting_all(each, examples.features, unsettled)] for each in found]
    if sum(map(len, lessons)) > reuse * len(rows):
        lessons = _share_out(examples, found, unsettled)
    reuse *= len(rows) / sum(map(len, lessons))
    parts = zip(found, lessons, _share_out(examples, found, taken), strict=True)
    return Rule(conditions, label, counts, tuple(_learn_rule(examples, *part, reuse) for part in parts))


def _share_out(examples: Examples, exceptions: list[Conditions], rows: Indices) -> list[Indices]:
    """Give each row to the first exception whose conditions it meets."""
    shares = []
    for conditions in exceptions:
        met = meeting_all(conditions, examples.features, rows)
        shares.append(rows[met])
        rows = rows[~met]
    return shares


def _best_default(examples: Examples, rows: Indices) -> tuple[int, list[Conditions]]:
    """The class whose exceptions are best told apart from it; or the commonest, if no exceptions beat that."""
    sizes = examples.class_weights(rows)
    best: tuple[int, list[Conditions]] = int(sizes.argmax()), []
    candidates = np.flatnonzero(sizes >= FOLDS).tolist()
    most_right = sizes.max()
    for default in candidates if len(candidates) > 1 else ():
        exceptions, right = _find_exceptions(examples, rows, default)
        if right > most_right + TIE * len(rows):
            best, most_right = (default, exceptions), right
    return best


def _find_exceptions(examples: Examples, rows: Indices, default: int) -> tuple[list[Conditions], float]:
    """Cover the other classes' rows one rule at a time. Also returns how many rows that should get right."""
    is_exception = examples.labels != default
    rows = line_up(rows, examples.labels, default)
    found, right = [], 0.0
    while np.count_nonzero(is_exception[rows]) >= FOLDS:
        growing, pruning = hold_out(rows, is_exception)
        conditions, precision = _prune(_grow(examples, growing, default), examples, pruning, is_exception)
        if precision < LEAST_PRECISION:
            break
        covered = meeting_all(conditions, examples.features, rows)
        found.append(conditions)
        right += precision * np.count_nonzero(covered)
        rows = rows[~covered]
    return found, right + np.count_nonzero(~is_exception[rows])


def _grow(examples: Examples, rows: Indices, default: int) -> Conditions:
    """Add the condition with the most FOIL gain, until no row of the default class is left or nothing gains."""
    conditions = []
    while 0 < (defaults := np.count_nonzero(examples.labels[rows] == default)) < len(rows):
        tally = examples.tally(rows)
        sides, sizes, allowed = tally.thresholds(smallest_side(len(rows), 2, MIN_COVER))
        if not allowed.any():
            break
        hits = sizes - sides[:, default]
        lift = np.maximum(hits, 1) / (np.maximum(sizes, 1) * (1 - defaults / len(rows)))
        gains = hits * np.log2(lift) * allowed
        best = np.maximum(*gains)
        column, level = divmod(int(first_best(best.ravel())), best.shape[1])
        if best[column, level] < TIE:
            break
        at_most = bool(gains[0, column, level] >= gains[1, column, level])
        conditions.append(Condition(column, at_most, tally.midpoint_above(column, level)))
        rows = rows[conditions[-1].met_by(examples.features, rows)]
    return tuple(conditions)


def _prune(
    conditions: Conditions, examples: Examples, rows: Indices, is_exception: NDArray[np.bool_]
) -> tuple[Conditions, float]:
    """Drop last conditions while that raises the precision on held-out rows. Also returns that precision."""
    precisions = [0.0]
    for condition in conditions:
        rows = rows[condition.met_by(examples.features, rows)]
        precisions.append(np.count_nonzero(is_exception[rows]) / max(len(rows), 1))
    length = len(conditions)
    while length > 1 and precisions[length] < precisions[length - 1] - TIE:
        length -= 1
    return conditions[:length], precisions[length]
