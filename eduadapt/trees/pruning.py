"""C4.5's error-based pruning with subtree raising (Quinlan 1993, chapter 4)."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from eduadapt.trees.examples import TIE, Examples, Floats, first_best
from eduadapt.trees.tree import Node, Portion

# A leaf's true error rate exceeds its pessimistic estimate with this chance.
CONFIDENCE_FACTOR = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE_FACTOR)
# The smaller tree wins unless it is expected to make this many more errors.
SIMPLICITY_BONUS = 0.1 + TIE
# A subtree must get at least this much more of its own training rows right than a leaf would.
LEAST_IMPROVEMENT = 1e-3


def collapse(root: Node) -> None:
    """Make a leaf of each subtree that fits its training rows no better than a leaf."""
    right: dict[Node, float] = {}
    for node in reversed(list(root.walk())):
        as_leaf = max(node.weights.tolist())
        right[node] = sum(right[child] for child in node.children) if node.children else as_leaf
        if right[node] <= as_leaf + LEAST_IMPROVEMENT:
            node.split, node.children = None, []


def prune_pessimistically(root: Node, examples: Examples) -> None:
    """From the leaves up, replace each subtree by a leaf or by its largest branch, where that should err no more."""
    errors: dict[Node, float] = {}
    waiting: list[tuple[Node, Portion, bool]] = [(root, (np.arange(len(examples)), None), False)]
    while waiting:
        node, portion, children_are_pruned = waiting.pop()
        if not children_are_pruned:
            # Raising a branch brings more rows to every node in it.
            node.weights = examples.class_weights(*portion)
            errors[node] = pessimistic_errors(node.weights)
            if node.split:
                waiting.append((node, portion, True))
                parts = node.split.divide(examples.features, portion)
                waiting.extend((child, part, False) for child, part in zip(node.children, parts, strict=True))
            continue

        last_first = node.children[::-1]
        largest = last_first[first_best(np.array([child.weights.sum() for child in last_first]))]
        as_it_is = sum(errors[child] for child in node.children)
        raised = sum(
            pessimistic_errors(examples.class_weights(*part))
            for reached, part in largest.route(examples, portion)
            if reached.split is None
        )
        if errors[node] < min(as_it_is, raised) + SIMPLICITY_BONUS:
            node.split, node.children = None, []
        elif raised < as_it_is + SIMPLICITY_BONUS:
            node.split, node.children = largest.split, largest.children
            waiting.append((node, portion, False))
        else:
            errors[node] = as_it_is


def pessimistic_errors(weights: Floats) -> float:
    """The upper confidence limit on the number of errors at a leaf with these class weights."""
    by_class = weights.tolist()
    size = sum(by_class)
    return _upper_limit(size - max(by_class), size) if size > TIE else 0.0


def _upper_limit(errors: float, size: float) -> float:
    if errors < 1:
        # The normal approximation fails here: start from the exact binomial limit for no errors.
        for_none: float = size * (1 - CONFIDENCE_FACTOR ** (1 / size))
        return for_none + errors * (_upper_limit(1, size) - for_none) if errors else for_none
    if errors + 0.5 >= size:
        return max(size, errors)
    # Wilson's score limit, with a continuity correction.
    errors += 0.5
    return size * (errors + Z**2 / 2 + Z * sqrt(errors * (1 - errors / size) + Z**2 / 4)) / (size + Z**2)
