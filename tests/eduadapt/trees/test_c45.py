import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eduadapt.trees import Examples, Node, Split, learn_tree
from eduadapt.trees.pruning import pessimistic_errors

NAN = float("nan")


def stored_and_read(tree):
    return Node.from_json(json.loads(json.dumps(tree.to_json(), allow_nan=False)))


def test_a_threshold_is_the_greatest_known_value_of_the_first_branch():
    tree = learn_tree(Examples([[5, x] for x in (1, 2, 3, 7, 8, 9)], [0, 0, 0, 1, 1, 1], 2))
    assert tree.split == Split(column=1, threshold=3)
    assert [child.weights.tolist() for child in tree.children] == [[3, 0], [0, 3]]


def test_a_category_that_no_row_has_gets_its_parents_shares():
    tree = learn_tree(Examples([[0]] * 6 + [[1]] * 4 + [[2]] * 2, [0] * 6 + [1] * 4 + [2] * 2, 3, categories={0: 4}))
    assert tree.split == Split(column=0, branch_count=4)
    assert tree.class_shares([[1], [3]]) == pytest.approx(np.array([[0, 1, 0], [1 / 2, 1 / 3, 1 / 6]]))


def test_a_missing_value_or_an_unseen_category_blends_the_branches():
    tree = learn_tree(Examples([[0]] * 9 + [[1]] * 3, [0] * 9 + [1] * 3, 2, categories={0: 2}))
    assert tree.class_shares([[NAN], [7]]).tolist() == [[0.75, 0.25]] * 2


def test_a_training_row_with_a_missing_value_is_shared_between_the_branches():
    tree = learn_tree(Examples([[0]] * 9 + [[1]] * 3 + [[NAN]], [0] * 9 + [1] * 4, 2))
    assert [child.weights.tolist() for child in tree.children] == [[9, 0.75], [0, 3.25]]


def test_pruning_removes_a_test_that_barely_helps():
    examples = Examples([[0]] * 7 + [[1]] * 5, [0] * 5 + [1] * 2 + [0] * 2 + [1] * 3, 2)
    assert learn_tree(examples, prune=False).split == Split(0, 0)
    assert learn_tree(examples).split is None


def test_growth_stops_at_the_given_depth_or_leaf_size():
    examples = Examples([[a, b] for a in (0, 1) for b in (0, 1)] * 5, [0, 0, 0, 1] * 5, 2)
    sizes = [len(list(learn_tree(examples, prune=False, **limit).walk())) for limit in ({}, {"max_depth": 1})]
    assert sizes == [5, 3]
    assert learn_tree(examples, prune=False, min_leaf=11).split is None


@pytest.mark.parametrize(("size", "rate"), [(6, 0.206), (9, 0.143), (1, 0.750)])
def test_the_pessimistic_error_rates_of_pure_leaves_are_those_in_quinlans_book(size, rate):
    assert pessimistic_errors(np.array([size, 0.0])) / size == pytest.approx(rate, abs=5e-4)


def test_a_tree_deeper_than_the_recursion_limit_is_stored_and_followed():
    depth = sys.getrecursionlimit() + 100
    tree = Node(np.array([0.0, 1.0]))
    for level in reversed(range(depth)):
        tree = Node(np.ones(2), Split(0, level), [Node(np.array([1.0, 0.0])), tree])
    assert stored_and_read(tree).class_shares([[depth - 1], [depth]]).tolist() == [[1, 0], [0, 1]]


def test_values_with_nothing_between_them_are_still_told_apart():
    features = [[1.0]] * 4 + [[np.nextafter(1.0, 2)]] * 4
    tree = learn_tree(Examples(features, [0] * 4 + [1] * 4, 2))
    assert tree.class_shares(features).argmax(axis=1).tolist() == [0] * 4 + [1] * 4


@given(st.data(), st.integers(0, 40), st.integers(0, 4), st.booleans(), st.booleans())
def test_any_table_gives_a_tree_that_accounts_for_every_row(data, rows, columns, nominal, prune):
    features = data.draw(arrays(float, (rows, columns), elements=st.sampled_from([0, 1, 2, NAN]), fill=st.nothing()))
    labels = data.draw(arrays(int, rows, elements=st.integers(0, 2), fill=st.nothing()))
    tree = learn_tree(Examples(features, labels, 3, {0: 3} if nominal and columns else {}), prune=prune)
    leaves = sum(node.weights for node in tree.walk() if not node.children)
    assert leaves == pytest.approx(np.bincount(labels, minlength=3))
    assert tree.class_shares(features).sum(axis=1) == pytest.approx(np.ones(rows))
    assert np.array_equal(stored_and_read(tree).class_shares(features), tree.class_shares(features))


@pytest.mark.parametrize(
    ("features", "labels", "categories", "message"),
    [
        ([[1], [2]], [0], {}, "one row for each label"),
        ([[np.inf]], [0], {}, "finite"),
        ([[1]], [2], {}, "2 classes"),
        ([[1]], [0.5], {}, "2 classes"),
        ([[3]], [0], {0: 3}, "3 categories"),
    ],
)
def test_a_malformed_table_is_refused_with_the_cause(features, labels, categories, message):
    with pytest.raises(ValueError, match=message):
        Examples(features, labels, 2, categories)
