"""Trees, forests and boosted trees, grown by scikit-learn or the shared learner and kept as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from eduadapt.portraits.prediction.inputs import Encoding, Flags, Matrix
from eduadapt.portraits.prediction.models import Branching, Model, Trees, whole_columns
from eduadapt.portraits.prediction.options import Options, TreeKind
from eduadapt.trees import Examples, learn_tree
from eduadapt.trees.examples import Floats

# One tree of many learns from at most this many students, which bounds the time and the stored size.
MOST_FOR_A_TREE = 2500
# What a leaf must save under cost-complexity pruning, in Gini impurity summed over students. Noise saves about 0.4.
LEAF_COSTS = (6.0, 3.0, 1.5)
DECIMALS = 8


def forest(matrix: Matrix, passed: Flags, trees: int) -> list[Model]:
    """A random forest (Breiman 2001)."""
    grown = RandomForestClassifier(
        trees, min_samples_leaf=4, max_features=0.3, max_samples=min(len(passed), MOST_FOR_A_TREE), random_state=0
    )
    return [from_forest(grown.fit(matrix, passed))]


def boosted(matrix: Matrix, passed: Flags) -> list[Model]:
    """Stochastic gradient boosting (Friedman 2002), stopped at several points."""
    count = len(passed)
    rounds, depth = (60, 2) if count < 150 else (80, 3) if count < 1000 else (160, 4)
    grown = GradientBoostingClassifier(
        n_estimators=rounds,
        learning_rate=0.07,
        max_depth=depth,
        min_samples_leaf=min(max(count // 40, 3), 20),
        subsample=min(0.7, MOST_FOR_A_TREE / count),
        max_features=0.33,
        random_state=0,
    ).fit(matrix, passed)
    return [from_boosting(grown, stop) for stop in (rounds // 4, rounds // 2, rounds)]


def single_tree(matrix: Matrix, passed: Flags, encoding: Encoding, options: Options) -> list[Model]:
    """A leaf's chance is drawn towards the base rate by two imagined students, so that no small leaf is certain."""
    imagined = 2 * np.array([1 - passed.mean(), passed.mean()])
    if options.tree == TreeKind.CART:
        return [_cart(matrix, passed, options, cost, imagined) for cost in (LEAF_COSTS if options.prune else [0])]
    starts = np.array([places[0] for places in encoding.places.values()])
    is_number = np.array(list(map(encoding.has_numbers, encoding.places)))
    categories = {column: len(own) for column, own in enumerate(encoding.places.values()) if not is_number[column]}
    root = learn_tree(
        Examples(whole_columns(matrix, starts, is_number), passed, 2, categories),
        prune=options.prune,
        min_leaf=options.min_leaf,
        max_depth=options.max_depth,
        gain_alone=options.tree == TreeKind.ID3,
    )
    for node in root.walk():
        if node.weights.any():
            node.weights = node.weights + imagined
    return [Branching(root, starts, is_number)]


def from_forest(grown: RandomForestClassifier) -> Trees:
    trees = [each.tree_ for each in grown.estimators_]
    return _joined(trees, [tree.value[:, 0, 1] / len(trees) for tree in trees])


def from_boosting(grown: GradientBoostingClassifier, rounds: int) -> Trees:
    trees = [each.tree_ for each in grown.estimators_[:rounds, 0]]
    failing, passing = grown.init_.class_prior_
    return _joined(trees, [tree.value[:, 0, 0] * grown.learning_rate for tree in trees], np.log(passing / failing))


def _cart(matrix: Matrix, passed: Flags, options: Options, leaf_cost: float, imagined: Floats) -> Trees:
    grown = DecisionTreeClassifier(
        max_depth=options.max_depth,
        min_samples_leaf=options.min_leaf,
        ccp_alpha=leaf_cost / len(passed),
        random_state=0,
    )
    tree = grown.fit(matrix, passed).tree_
    counts = tree.value[:, 0] * tree.n_node_samples[:, None] + imagined
    return _joined([tree], [counts[:, 1] / counts.sum(axis=1)])


def _joined(trees: Sequence[Any], leaves: list[Floats], log_odds: float | None = None) -> Trees:
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    terms, thresholds, lefts, rights = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right")
    )
    is_leaf = lefts < 0
    children = np.where(is_leaf, 0, np.array([lefts, rights]) + roots.repeat(sizes)).T.ravel()
    values = np.where(is_leaf, np.concatenate(leaves).round(DECIMALS), thresholds)
    return Trees(roots, np.where(is_leaf, -1, terms), values, children, log_odds is not None, float(log_odds or 0))
