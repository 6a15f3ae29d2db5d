import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from eduadapt.trees import Condition, Examples, Rule, learn_rules
from eduadapt.trees.holdout import hold_out


def every_rule(rule):
    return [rule, *(each for exception in rule.exceptions for each in every_rule(exception))]


def test_three_ordered_classes_are_told_apart_exactly():
    features, labels = [[0], [1], [2]] * 9, [0, 1, 2] * 9
    assert learn_rules(Examples(features, labels, 3)).predict(features).tolist() == labels


def test_too_few_rows_of_other_classes_leave_only_the_default():
    assert learn_rules(Examples([[0]] * 2 + [[1]] * 9, [0] * 2 + [1] * 9, 2)) == Rule((), 1, (2, 9))


def test_the_first_exception_that_fits_decides_and_a_missing_value_fits_none():
    first = Rule((Condition(0, True, 0.5),), 1, ())
    second = Rule((Condition(1, False, 0.5),), 2, ())
    rules = Rule((), 0, (), (first, second))
    assert rules.predict([[0, 1], [1, 1], [1, 0], [np.nan, np.nan]]).tolist() == [1, 2, 0, 0]


def test_many_classes_do_not_multiply_the_rules():
    random = np.random.default_rng(0)
    features = random.normal(size=(600, 1)) + random.logistic(size=(600, 20)) > 0
    labels = features.sum(axis=1) // 2
    assert 10 < len(every_rule(learn_rules(Examples(features, labels, 11)))) < len(features)


def test_a_third_of_each_class_is_held_out():
    is_target = np.arange(90) < 30
    growing, pruning = hold_out(np.arange(90), is_target)
    assert sorted([*growing, *pruning]) == list(range(90))
    assert (len(pruning), is_target[pruning].sum()) == (30, 10)


@given(st.data(), st.integers(0, 40), st.integers(0, 4))
def test_any_table_gives_rules_that_account_for_every_row(data, rows, columns):
    features = data.draw(arrays(float, (rows, columns), elements=st.sampled_from([0, 1, 2, np.nan]), fill=st.nothing()))
    labels = data.draw(arrays(int, rows, elements=st.integers(0, 2), fill=st.nothing()))
    rules = learn_rules(Examples(features, labels, 3))
    placed = np.zeros(3)
    for rule in every_rule(rules):
        placed[rule.label] += sum(rule.counts) - sum(sum(exception.counts) for exception in rule.exceptions)
    assert placed.tolist() == np.bincount(rules.predict(features), minlength=3).tolist()
    assert Rule.from_json(json.loads(json.dumps(rules.to_json()))) == rules


def test_nominal_columns_and_endless_classes_are_refused():
    with pytest.raises(ValueError, match="numeric columns only"):
        learn_rules(Examples([[0]], [0], 1, categories={0: 1}))
    with pytest.raises(ValueError, match="at most 100 classes"):
        learn_rules(Examples([[0]], [0], 101))
