import json

import numpy as np
import pytest

from assessment.routing.comparison import MINIMUM_TO_COMPARE, Comparison
from assessment.routing.folds import folds, full_test_bands
from assessment.routing.interface import Grouping, Scale
from assessment.routing.items import ItemModel
from assessment.routing.methods import METHODS, load_router
from assessment.routing.replay import replay
from assessment.routing.training import FOLDS, train_all, train_router
from benchmarks.routing import as_asked, even_bands, piling_up, share_right, simulated_test

POINTS = simulated_test(80, 12)
SCALE = even_bands(POINTS)


@pytest.fixture(scope="module")
def training():
    return train_all(POINTS, SCALE, 0.9)


@pytest.mark.parametrize("method", METHODS)
def test_the_worker_and_the_command_train_the_same_router(training, method):
    stored = json.loads(json.dumps(training.routers[method].to_json()))
    assert replay(load_router(method, stored), POINTS) == replay(train_router(method, POINTS, SCALE), POINTS)


@pytest.mark.parametrize("method", METHODS)
def test_each_student_is_placed_by_a_router_that_never_saw_them(training, method):
    confusion, asked = np.zeros((3, 3), dtype=int), []
    for rest, held_out in folds(POINTS, FOLDS):
        results = replay(train_router(method, rest, SCALE), held_out, len(asked) + np.arange(len(held_out)))
        np.add.at(confusion, (full_test_bands(held_out, SCALE), [each.last.band for each in results]), 1)
        asked += [len(each.asked) for each in results]
    score = training.comparison.methods[method]
    assert score.confusion == confusion.tolist()
    assert score.questions == pytest.approx(np.mean(asked))
    assert score.low < score.agreement == confusion.trace() / 80 < score.high


def test_folds_hold_out_each_complete_result_once():
    points = np.column_stack([np.arange(25.0), [np.nan] * 2 + [0] * 23])
    splits = list(folds(points, 10))
    assert sorted(row for _, held_out in splits for row in held_out[:, 0]) == list(range(2, 25))
    assert all(sorted([*rest[:, 0], *held_out[:, 0]]) == list(range(25)) for rest, held_out in splits)


def test_the_curve_rises_through_the_chosen_stop_to_full_agreement(training):
    curve, score = training.comparison.curve, training.comparison.methods["adaptive"]
    assert (score.questions, score.agreement) in curve
    assert (np.diff([length for length, _ in curve]) > 0).all()
    assert curve[0][1] < curve[-1][1] == 1


def test_the_model_and_the_comparison_survive_storage(training):
    assert Comparison.from_json(json.loads(json.dumps(training.comparison.to_json()))) == training.comparison
    assert ItemModel.from_json(json.loads(json.dumps(training.items.to_json()))).scale == SCALE


def test_too_few_complete_results_give_routers_but_no_comparison():
    points, heard = POINTS.copy(), []
    points[MINIMUM_TO_COMPARE - 1 :, 0] = np.nan
    training = train_all(points, SCALE, 0.9, heard.append)
    assert (tuple(training.routers), training.comparison, heard) == (METHODS, None, [1])


def test_a_question_that_everyone_gets_right_and_bands_that_nobody_reached_train():
    points, heard = POINTS[:30].copy(), []
    points[:, 0], points[:, 1] = 1, 0
    comparison = train_all(points, Scale(SCALE.maxima, (0, 4, 12, 30)), 0.9, heard.append).comparison
    passed = int((points.sum(axis=1) >= 4).sum())
    assert comparison.baseline == pytest.approx(passed / 30)
    assert np.sum(comparison.methods["adaptive"].confusion, axis=1).tolist() == [0, 30 - passed, passed, 0, 0]
    assert heard == sorted(set(heard))
    assert (len(heard), heard[-1]) == (FOLDS + 1, 1)


def test_guessing_is_not_understated_when_two_bands_tie():
    points = POINTS[np.argsort(POINTS.sum(axis=1))][[*range(10), *range(70, 80)]]
    assert train_all(points, Scale(SCALE.maxima, (6,))).comparison.baseline == 0.5


def test_the_comparison_counts_the_questions_that_topics_add():
    comparison = train_all(POINTS[:20], SCALE, grouping=Grouping(tuple((each,) for each in range(12)))).comparison
    assert [score.questions for score in comparison.methods.values()] == [12, 12, 12]


def test_adaptive_attempts_neither_test_a_model_nor_train_the_fixed_methods(training):
    later = simulated_test(140, 12)[80:]
    routed = np.concatenate([as_asked(training.routers["adaptive"], later[:50]), later[50:]])
    more = train_all(POINTS, SCALE, routed=routed)
    assert more.comparison.students == 80
    is_same = [more.routers[method].to_json() == training.routers[method].to_json() for method in METHODS]
    assert is_same == [False, True, True]


def test_adaptive_attempts_sharpen_the_estimates_where_a_naive_fit_goes_astray():
    points = simulated_test(1700, 20, "two camps")
    truth = points.mean(axis=0)
    (first, _), (last, seen) = piling_up(points, even_bands(points), (0, 1600))
    before, after, naive = (
        np.abs(shares - truth).mean()
        for shares in (share_right(first.items), share_right(last.items), np.nanmean(seen, axis=0))
    )
    assert after < min(0.02, before / 2, naive / 2)


@pytest.mark.filterwarnings("error")
def test_adaptive_attempts_alone_still_train_once_the_pilot_is_removed(training):
    alone = train_all(POINTS[:0], SCALE, routed=as_asked(training.routers["adaptive"], POINTS))
    assert alone.comparison is None
    assert [alone.routers[method].step({}).question is None for method in METHODS] == [False, True, True]
