"""Growing a tree by gain ratio: C4.5 release 8 (Quinlan 1993, 1996), with the defaults of Weka's J48."""

import numpy as np

from eduadapt.trees.examples import TIE, Examples, Floats, Indices, Tally, first_best, smallest_side
from eduadapt.trees.pruning import collapse, prune_pessimistically
from eduadapt.trees.tree import Node, Portion, Split

# A test competes on gain ratio only if its gain, in bits, is no further than this below the average.
GAIN_SLACK = 1e-3
# A nominal column with this many categories per row gains by chance, and is left out of that average.
MANY_CATEGORIES = 0.3


def learn_tree(
    examples: Examples,
    *,
    prune: bool = True,
    min_leaf: float = 2,
    max_depth: int | None = None,
    ratio_alone: bool = False,
    gain_alone: bool = False,
) -> Node:
    """Grow a tree whose every test sends at least `min_leaf` rows down two of its branches, and prune it.

    With `ratio_alone` the highest gain ratio wins, even where C4.5 would refuse it for a gain below the average.
    With `gain_alone` the highest information gain wins, as in ID3.
    """
    if min_leaf < 1:
        raise ValueError("A leaf must hold at least one row.")
    chooser = _SplitChooser(examples, min_leaf, ratio_alone, gain_alone)
    everything: Portion = (np.arange(len(examples)), None)
    root = Node(examples.class_weights(*everything))
    waiting = [(root, everything, 0)]
    while waiting:
        node, portion, depth = waiting.pop()
        weights = node.weights.tolist()
        total = sum(weights)
        if depth == max_depth or total < 2 * min_leaf - TIE or total - max(weights) < TIE:
            continue
        node.split = chooser.choose(examples.tally(*portion), total)
        for part in node.split.divide(examples.features, portion) if node.split else ():
            node.children.append(Node(examples.class_weights(*part)))
            waiting.append((node.children[-1], part, depth + 1))
    if prune:
        collapse(root)
        prune_pessimistically(root, examples)
    return root


class _SplitChooser:
    """Scores every column at once. Information is in bits, summed over rows rather than averaged."""

    def __init__(self, examples: Examples, min_leaf: float, ratio_alone: bool, gain_alone: bool) -> None:
        self.examples = examples
        self.min_leaf = min_leaf
        self.ratio_alone = ratio_alone
        self.gain_alone = gain_alone
        self.columns = np.arange(examples.features.shape[1])
        self.nominal = np.array(list(examples.categories), dtype=np.intp)
        ordinary = np.ones(len(self.columns), dtype=bool)
        ordinary[self.nominal] = [count < MANY_CATEGORIES * len(examples) for count in examples.categories.values()]
        self.averaged = ordinary if ordinary.any() else ~ordinary

    def choose(self, tally: Tally, total: float) -> Split | None:
        if tally.levels.shape[1] < 2:
            return None
        known = tally.weights.sum(axis=2)
        known_sizes = known.sum(axis=0)
        before = _information(known)
        after, branch_logs, levels = self._best_thresholds(tally, known_sizes, total)
        gains = (before - after) / total
        usable = gains > TIE
        if len(self.nominal):
            branches = tally.weights[:, self.nominal]
            sizes = branches.sum(axis=0)
            gains[self.nominal] = (before[self.nominal] - _information(branches).sum(axis=1)) / total
            branch_logs[self.nominal] = _x_log_x(sizes).sum(axis=1)
            usable[self.nominal] = (sizes > self.min_leaf - TIE).sum(axis=1) >= 2

        if not self.ratio_alone:
            averaged = gains[usable & self.averaged]
            if not len(averaged):
                return None
            usable &= gains >= averaged.sum() / len(averaged) - GAIN_SLACK
        # Rows with a missing value count as one more branch.
        split_information = total * np.log2(total) - branch_logs - _x_log_x(total - known_sizes)
        divisor = total if self.gain_alone else split_information
        scores = np.divide(gains * total, divisor, out=np.zeros(len(gains)), where=usable)
        column = int(first_best(scores))
        if scores[column] < TIE:
            return None
        if column in self.examples.categories:
            return Split(column, branch_count=self.examples.categories[column])
        return Split(column, self.examples.greatest_value_up_to(column, tally.midpoint_above(column, levels[column])))

    def _best_thresholds(self, tally: Tally, known: Floats, total: float) -> tuple[Floats, Floats, Indices]:
        """For each column's best threshold: the information left, Σ n·log n over its sides, and its level."""
        sides, sizes, allowed = tally.thresholds(smallest_side(known[:, None], len(tally.weights), self.min_leaf))
        size_logs = _x_log_x(sizes).sum(axis=0)
        left = np.where(allowed, size_logs - _x_log_x(sides).sum(axis=(0, 1)), np.inf)
        levels = first_best(left / -total)
        # Naming one of several thresholds costs information too (Quinlan's MDL correction).
        cost = np.log2(np.maximum(allowed.sum(axis=1), 1))
        return left[self.columns, levels] + cost, size_logs[self.columns, levels], levels


def _x_log_x(weights: Floats) -> Floats:
    return weights * np.log2(np.maximum(weights, 1e-300))


def _information(weights: Floats) -> Floats:
    """The bits needed to name every row's class, for classes along the first axis."""
    return np.asarray(_x_log_x(weights.sum(axis=0)) - _x_log_x(weights).sum(axis=0))
