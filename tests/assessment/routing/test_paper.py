import json

import numpy as np
import pytest

from assessment.routing.interface import Scale, Step
from assessment.routing.paper import Condition, RuleLine, RulesRouter, TreeRouter
from eduadapt import trees

SCALE = Scale(maxima=(2,) * 10, cuts=(8, 13))
both = pytest.mark.parametrize("method", [TreeRouter, RulesRouter])


def simulated(students, seed=0):
    random = np.random.default_rng(seed)
    skill = random.normal(size=(students, 1)) + np.linspace(-1, 1, 10)
    return random.binomial(2, 1 / (1 + np.exp(-skill))).astype(float)


def take(router, row):
    """The last step, and the answers that were asked for."""
    answers = {}
    while (step := router.step(answers)).question is not None:
        assert step.question not in answers
        answers[step.question] = row[step.question]
    return step, answers


def agreement(router, students):
    return np.mean([take(router, row)[0].band == SCALE.band_of(row.sum()) for row in students])


def rule(label, *failed, counts=(4, 4, 4), exceptions=()):
    """A rule for students who got these questions wrong."""
    return trees.Rule(tuple(trees.Condition(question, True, 0.5) for question in failed), label, counts, exceptions)


@both
def test_a_short_quiz_places_most_students_and_is_about_as_sure_as_it_should_be(method):
    router, students = method.train(simulated(120), SCALE), simulated(400, seed=1)
    steps, answers = zip(*(take(router, row) for row in students), strict=True)
    assert np.mean([len(each) for each in answers]) < 6
    assert agreement(router, students) > 0.6
    assert np.mean([step.confidence for step in steps]) == pytest.approx(agreement(router, students), abs=0.1)


def test_routing_places_students_as_the_tree_and_the_rules_do():
    tree, rules = TreeRouter.train(simulated(300), SCALE), RulesRouter.train(simulated(300), SCALE)
    students = simulated(200, seed=1)
    assert [take(tree, row)[0].band for row in students] == tree.root.class_shares(students).argmax(axis=1).tolist()
    assert [take(rules, row)[0].band for row in students] == rules.root.predict(students).tolist()


@both
def test_a_stored_router_routes_alike(method):
    router = method.train(simulated(120), SCALE)
    stored = method.from_json(json.loads(json.dumps(router.to_json(), allow_nan=False)))
    assert all(take(stored, row) == take(router, row) for row in simulated(50, seed=1))


@both
def test_a_question_that_is_tested_twice_is_asked_once(method):
    router = method.train(np.array([[0.0, 1], [1, 1], [2, 1]] * 10), Scale(maxima=(2, 1), cuts=(2, 3)))
    results = [take(router, [points, 1]) for points in (0, 1, 2)]
    assert [(step.band, list(answers)) for step, answers in results] == [(0, [0]), (1, [0]), (2, [0])]


@both
def test_when_everyone_is_in_one_band_nothing_is_asked(method):
    assert method.train(np.full((30, 10), 2.0), SCALE).step({}) == Step(None, 2, pytest.approx(32 / 36))


@both
def test_with_no_answers_to_learn_from_every_band_is_as_likely(method):
    assert method.train(np.full((30, 10), np.nan), SCALE).step({}) == Step(None, 0, pytest.approx(1 / 3))


@both
def test_two_booklets_train_although_no_one_took_the_full_test(method):
    points = simulated(300)
    points[::2, :3] = points[1::2, 7:] = np.nan
    assert agreement(method.train(points, SCALE), simulated(300, seed=1)) > 0.6


@both
def test_a_few_answers_from_many_students_do_not_outvote_full_results(method):
    short = simulated(200, seed=2)
    short[:, 3:] = np.nan
    together = method.train(np.vstack([simulated(40), short]), SCALE)
    assert together.to_json() == method.train(simulated(40), SCALE).to_json()


def test_an_easy_booklet_does_not_make_its_students_look_strong():
    points = np.array([[1, 1, np.nan, np.nan], [np.nan, np.nan, 0, 0]] * 15)
    assert TreeRouter.train(points, Scale(maxima=(1,) * 4, cuts=(2, 3))).root.weights.tolist() == [0, 30, 0]


def test_the_threshold_is_that_of_the_next_question():
    router = TreeRouter.train(np.array([[0.0], [1.5], [3]] * 10), Scale(maxima=(3,), cuts=(2,)))
    assert (router.threshold({}), router.threshold({0: 3})) == (1.5, None)


def test_an_exception_that_an_answer_rules_out_is_not_asked_about():
    router = RulesRouter(rule(2, counts=(9, 9, 9), exceptions=(rule(0, 0, 1), rule(1, 2, 0), rule(1, 3))))
    step, answers = take(router, [1, 0, 0, 0])
    assert (step.band, list(answers)) == (1, [0, 3])


def test_nothing_more_is_asked_once_every_exception_left_gives_one_band():
    router = RulesRouter(rule(2, counts=(9, 9, 9), exceptions=(rule(0, 0, 1), rule(0, 0))))
    step, answers = take(router, [0, 0])
    assert (step.band, list(answers)) == (0, [0])


def test_a_default_is_as_sure_as_the_students_whom_no_exception_took():
    router = RulesRouter(rule(2, counts=(10, 2, 12), exceptions=(rule(0, 0, counts=(10, 0, 0)),)))
    assert router.step({0: 1}) == Step(None, 2, pytest.approx(14 / 20))


def test_the_outline_nests_exceptions_and_counts_their_students():
    router = RulesRouter(
        rule(2, counts=(9, 9, 9), exceptions=(rule(1, 4, exceptions=(rule(0, 5, counts=(3, 0, 0)),)),))
    )
    inner = RuleLine([Condition(5, True, 0.5)], band=0, students=3, exceptions=[])
    assert router.outline() == RuleLine([], 2, 27, [RuleLine([Condition(4, True, 0.5)], 1, 12, [inner])])
