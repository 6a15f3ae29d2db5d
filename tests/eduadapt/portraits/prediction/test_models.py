"""Models that are evaluated from their JSON, against scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from eduadapt.portraits.prediction import Inputs, Options, TreeKind, additive, growing
from eduadapt.portraits.prediction.quality import auc, auc_range
from eduadapt.portraits.prediction.screening import screen

RANDOM = np.random.default_rng(0)
MATRIX, NEW = RANDOM.normal(size=(2, 120, 4)).round(1).astype(np.float32)
PASSED = MATRIX[:, 0] + RANDOM.normal(size=120) > -0.5


def stored(model):
    return type(model).from_json(json.loads(json.dumps(model.to_json())))


def test_a_stored_forest_agrees():
    grown = RandomForestClassifier(5, min_samples_leaf=3, random_state=0).fit(MATRIX, PASSED)
    assert stored(growing.from_forest(grown)).chances(NEW) == pytest.approx(grown.predict_proba(NEW)[:, 1], abs=1e-6)


def test_stored_boosted_trees_agree_at_each_stop():
    grown = GradientBoostingClassifier(n_estimators=4, subsample=0.7, random_state=0).fit(MATRIX, PASSED)
    for rounds, expected in enumerate(grown.staged_predict_proba(NEW), 1):
        assert stored(growing.from_boosting(grown, rounds)).chances(NEW) == pytest.approx(expected[:, 1], abs=1e-6)


def test_a_stored_regression_agrees():
    model = stored(additive.straight_lines(MATRIX, PASSED)[0])
    old, new = (each.clip(model.lows, model.highs) for each in (MATRIX, NEW))
    expected = LogisticRegression(C=additive.VARIANCES[0]).fit(old / old.std(axis=0), PASSED)
    assert model.chances(NEW) == pytest.approx(expected.predict_proba(new / old.std(axis=0))[:, 1], abs=1e-3)


def test_the_auc_agrees_and_its_range_narrows_with_more_students():
    assert auc(MATRIX[:, 0], PASSED) == pytest.approx(roc_auc_score(PASSED, MATRIX[:, 0]))
    few, many = auc_range(0.8, PASSED), auc_range(0.8, PASSED.repeat(10))
    assert few[0] < many[0] < 0.8 < many[1] < few[1]
    assert auc_range(1, PASSED)[0] < 1


def tree_splits(columns, passed, **options):
    inputs = Inputs.from_columns(columns)
    encoding = screen(inputs, passed, keep_giveaways=True)[0]
    tree = stored(growing.single_tree(encoding.encode(inputs), passed, encoding, Options(**options))[-1])
    return [encoding.terms[term].column for term in tree.splits()]


@pytest.mark.parametrize("tree", TreeKind)
def test_pruning_before_and_after_each_make_a_tree_smaller(tree):
    columns = dict(zip("abcd", MATRIX.T.tolist(), strict=True)) | {"e": [*"xyz"] * 40}
    whole = len(tree_splits(columns, PASSED, tree=tree, min_leaf=2, prune=False))
    assert 0 < len(tree_splits(columns, PASSED, tree=tree, min_leaf=2)) < whole
    assert 0 < len(tree_splits(columns, PASSED, tree=tree, min_leaf=30, prune=False)) < whole
    assert tree_splits(columns, PASSED, tree=tree, max_depth=1, prune=False) == ["a"]


def test_id3_goes_by_gain_and_c45_by_gain_ratio():
    passed = np.arange(80) >= 40
    columns = {
        "room": [f"room {at // 10}" for at in range(80)],
        "keen": ["no"] * 38 + ["yes"] * 42,
        "noise": ["odd", "even"] * 40,
    }
    assert tree_splits(columns, passed, tree=TreeKind.ID3)[0] == "room"
    assert tree_splits(columns, passed, tree=TreeKind.C45)[0] == "keen"
