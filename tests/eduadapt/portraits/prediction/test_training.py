import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from eduadapt.portraits.prediction import Inputs, Method, Options, Shortage, Training, TrainingError, Why
from eduadapt.portraits.prediction.methods import Learner
from eduadapt.portraits.prediction.quality import auc
from eduadapt.portraits.prediction.screening import screen
from eduadapt.portraits.prediction.training import train
from eduadapt.portraits.prediction.validation import Validation

QUICK = Options(explain=False)


def history(count=80):
    """The mark and homework decide who passes."""
    random = np.random.default_rng(3)
    marks, homework = random.normal(60, 15, count).round(1), random.integers(0, 9, count)
    columns = {
        "mark": ["absent" if at % 20 == 0 else None if at % 20 == 1 else mark for at, mark in enumerate(marks)],
        "homework": homework.tolist(),
        "room": random.choice(["North", "north", "South"], count).tolist(),
        "name": [f"Pupil {at}" for at in range(count)],
        "school": ["Ours"] * count,
    }
    return columns, ((marks - 55) / 5 + (homework - 4) / 2 + random.logistic(size=count) > 0).tolist()


COLUMNS, PASSED = history()
PAST = Inputs.from_columns(COLUMNS)


@cache
def trained(method):
    return train(PAST, PASSED, method, Options(explain=method == Method.ENSEMBLE))


@pytest.mark.parametrize("method", Method)
class TestEveryMethod:
    def test_it_finds_who_passes(self, method):
        weak, strong = trained(method).predictor.predict(Inputs.from_columns({"mark": [35, 85], "homework": [1, 8]}))
        assert 0 < weak < 0.4 < 0.7 < strong < 1
        assert trained(method).report.beats_chance

    def test_it_comes_back_from_json_unchanged(self, method):
        training = trained(method)
        back = Training.from_json(json.loads(json.dumps(training.to_json(), allow_nan=False, sort_keys=True)))
        assert (back.report, back.held_out) == (training.report, training.held_out)
        assert back.predictor.predict(PAST) == training.predictor.predict(PAST)

    def test_it_takes_what_it_never_saw(self, method):
        odd = {"mark": [None, "ill", 1e300, 100], "room": ["Annexe", "Annexe", 4, 4], "new": [1, 2, 3, 4]}
        empty, word, mistyped, top = trained(method).predictor.predict(Inputs.from_columns(odd))
        assert 0 < empty == word < 1
        assert mistyped == pytest.approx(top)
        assert trained(method).predictor.predict(Inputs.from_columns({}, 0)) == []

    def test_it_blames_what_is_worse_than_the_class(self, method):
        current = Inputs.from_columns({"mark": [30, 65, 65, 65, 90], "homework": [5] * 5})
        reasons = trained(method).predictor.reasons(current)
        assert reasons == [["mark"], [], [], [], []]

    def test_it_scores_the_same_in_a_comparison(self, method):
        assert trained(method).report.quality in trained(Method.ENSEMBLE).report.comparison


def test_the_report_says_what_matters():
    report = trained(Method.ENSEMBLE).report
    for ranking in (report.weights, report.splits, report.importance):
        assert ranking[0].column == "mark"
    assert report.weights[0].weight > 0
    assert report.importance[-1].column == "room"
    assert {each.column: each.why for each in report.left_out} == {"name": Why.ID_LIKE, "school": Why.CONSTANT}
    aucs = {each.method: each.auc for each in report.comparison}
    assert [report.fusion[0].auc, report.fusion[-1].auc] == [aucs[Method.BOOSTED], aucs[Method.LOGISTIC]]
    assert [(point.false_alarms, point.caught) for point in (report.roc[0], report.roc[-1])] == [(0, 0), (1, 1)]
    assert sum(each.students * each.passed for each in report.calibration) == pytest.approx(sum(PASSED))
    assert report.base_rate == pytest.approx(np.mean(PASSED))


def test_shuffled_outcomes_do_not_beat_chance():
    shuffled = np.random.default_rng(0).permutation(PASSED).tolist()
    assert not train(PAST, shuffled, Method.LOGISTIC, QUICK).report.beats_chance


def test_the_order_of_students_and_those_with_no_outcome_change_nothing():
    backwards = Inputs.from_columns({name: [99, *cells[::-1]] for name, cells in reversed(COLUMNS.items())})
    found = train(backwards, [None, *PASSED[::-1]], Method.TREE, QUICK)
    assert found.report == trained(Method.TREE).report
    assert found.held_out[0] is None
    assert auc(np.array(found.held_out[:0:-1]), np.array(PASSED)) == found.report.quality.auc


def test_nothing_of_a_fold_reaches_the_model_that_predicts_it(monkeypatch):
    """Each fit is replaced by one that knows which students it saw."""
    matrix, passed = np.arange(40, dtype=np.float32)[:, None], np.arange(40) % 3 > 0

    class Spy:
        def __init__(self, rows, guess):
            self.seen, self.guess = set(rows[:, 0]), guess

        def chances(self, rows):
            assert not self.seen & set(rows[:, 0])
            return (rows[:, 0] * self.guess % 7 + 1) / 9

    monkeypatch.setattr(Learner, "fit", lambda self, rows, *rest: [Spy(rows, self.value), Spy(rows, 5)])
    validation = Validation(matrix, passed, None, QUICK, [Method.ENSEMBLE], lambda share: None)
    validation.held_out(Method.ENSEMBLE)
    blind, whole = validation.model(Method.ENSEMBLE, 0), validation.model(Method.ENSEMBLE)
    validation.passed[validation.folds == 0] ^= True
    assert validation.model(Method.ENSEMBLE, 0) == blind
    assert validation.model(Method.ENSEMBLE).mix != whole.mix


def test_giveaways_are_found_and_a_strong_mark_is_not_one():
    random = np.random.default_rng(0)
    final = random.normal(60, 15, 300)
    passed = final >= 50
    columns = {
        "final": [None if at % 9 == 0 else mark for at, mark in enumerate(final)],
        "points lost": 100 - final,
        "letter": np.array([*"FDCB"])[np.digitize(final, [50, 60, 70])],
        "resit mark": [None if own else random.normal(50, 9) for own in passed],
        "first mark": final + random.normal(0, 6, 300),
    }
    encoding, _, giveaways = screen(Inputs.from_columns(columns), passed, keep_giveaways=False)
    assert [each.column for each in giveaways] == ["final", "letter", "points lost", "resit mark"]
    assert list(encoding.places) == ["first mark"]


@pytest.mark.parametrize("keep", [False, True])
def test_a_giveaway_is_used_only_on_request(keep):
    inputs = Inputs.from_columns(COLUMNS | {"certificate": PASSED})
    report = train(inputs, PASSED, Method.TREE, replace(QUICK, keep_giveaways=keep)).report
    assert [each.column for each in report.giveaways] == ["certificate"]
    assert ("certificate" in report.columns) == (report.quality.auc == 1) == keep


@pytest.mark.parametrize(
    ("columns", "passed", "shortage"),
    [
        (COLUMNS, [True] * 80, Shortage.ONE_OUTCOME),
        (COLUMNS, [True] * 76 + [False] * 4, Shortage.TOO_FEW),
        (COLUMNS, [True, False] * 9 + [None] * 62, Shortage.TOO_FEW),
        (COLUMNS, [None] * 80, Shortage.TOO_FEW),
        ({"name": COLUMNS["name"]}, PASSED, Shortage.NO_FACTS),
    ],
)
def test_a_history_that_teaches_nothing_is_refused(columns, passed, shortage):
    with pytest.raises(TrainingError) as raised:
        train(Inputs.from_columns(columns), passed)
    assert raised.value.shortage == shortage


def test_pages_can_read_and_use_a_model_without_the_heavy_libraries():
    code = "import sys, eduadapt.portraits.prediction; print({'scipy', 'sklearn'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
