import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.routing.estimates import estimate_student
from assessment.routing.fitting import fit_items
from assessment.routing.folds import full_test_bands
from assessment.routing.interface import Scale, Steering
from assessment.routing.methods import load_router
from assessment.routing.outlook import Outlook
from assessment.routing.replay import replay
from assessment.routing.training import train_router
from benchmarks.routing import KINDS, even_bands, simulated_test

POINTS = simulated_test(1300, 20)
SCALE = even_bands(POINTS)
PILOT, STUDENTS = POINTS[:300], POINTS[300:]


@pytest.fixture(scope="module")
def router():
    return train_router("adaptive", PILOT, SCALE)


def outcome(router, students):
    """Agreement, mean confidence and mean length."""
    results = zip(replay(router, students), full_test_bands(students, router.items.scale), strict=True)
    return np.mean([(each.last.band == band, each.last.confidence, len(each.asked)) for each, band in results], axis=0)


def take(router, student, seed=0):
    answers = {}
    while (step := router.step(answers, Steering(seed))).question is not None:
        assert step.question not in answers
        answers[step.question] = student[step.question]
    return answers, step


@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_as_often_as_it_says_on_a_shorter_test(kind):
    points = simulated_test(1800, 24, kind)
    agreed, stated, asked = outcome(train_router("adaptive", points[:300], even_bands(points)), points[300:])
    assert agreed == pytest.approx(0.9, abs=0.035)
    assert stated == pytest.approx(agreed, abs=0.035)
    assert asked < 16


@pytest.mark.parametrize("wanted", [0.8, 0.97])
def test_the_teacher_sets_the_agreement(wanted):
    students = simulated_test(5300, 20)[300:]
    assert outcome(train_router("adaptive", PILOT, SCALE, wanted), students)[0] == pytest.approx(wanted, abs=0.03)


def test_full_agreement_stops_only_when_certain():
    agreed, stated, asked = outcome(train_router("adaptive", PILOT, SCALE, 1), STUDENTS)
    assert (agreed, stated) == (1, 1)
    assert asked < 20


def test_one_class_is_enough_of_a_pilot():
    pilots = np.split(PILOT[:150], 6)
    assert np.mean([outcome(train_router("adaptive", pilot, SCALE), STUDENTS)[0] for pilot in pilots]) > 0.88


def test_questions_from_two_different_tests_need_no_complete_result():
    pilot = PILOT.copy()
    pilot[:150, :10] = pilot[150:, 10:] = np.nan
    agreed, _, asked = outcome(train_router("adaptive", pilot, SCALE), STUDENTS)
    assert agreed > 0.88
    assert asked < 14


def test_lopsided_bands_still_find_the_few_who_fail():
    scale = Scale(SCALE.maxima, (float(np.quantile(POINTS.sum(axis=1), 0.1)),))
    results = replay(train_router("adaptive", PILOT, scale), STUDENTS)
    failing = np.flatnonzero(full_test_bands(STUDENTS, scale) == 0)
    assert min(len(each.asked) for each in results) == 3
    assert np.mean([results[row].last.band == 0 for row in failing]) > 0.5


def test_a_question_that_outweighs_the_rest_comes_first_and_can_settle_the_band():
    weights = np.array([0.5] * 10 + [2.5] * 9 + [100])
    router = train_router("adaptive", PILOT * weights, Scale(tuple(weights), (60.0,)))
    assert router.step({}).question == 19
    step = router.step({19: 100})
    assert (step.question, step.band, step.confidence) == (None, 1, 1)


def test_a_score_that_the_pilot_never_saw_lies_between_its_neighbours(router):
    question = router.step({}).question
    none, some, full = (estimate_student(router.items, {question: score}).band_chances[2] for score in (0, 0.4, 1))
    assert none < some < full


def test_a_decimal_total_on_a_cut_reaches_it():
    router = train_router("adaptive", PILOT[:, :8] / 10, Scale((0.1,) * 8, (0.8,)))
    step = router.step(dict.fromkeys(range(8), 0.1))
    assert (step.band, step.confidence) == (1, 1)


def test_replaying_many_students_at_once_gives_what_each_gets_alone(router):
    for seed, result in enumerate(replay(router, STUDENTS[:60])):
        answers, step = take(router, STUDENTS[seed], seed)
        assert (list(answers), step.band) == (result.asked, result.last.band)
        assert step.confidence == pytest.approx(result.last.confidence)


def test_training_twice_or_storing_changes_nothing(router):
    stored = json.dumps(router.to_json(), allow_nan=False)
    assert json.dumps(train_router("adaptive", PILOT, SCALE).to_json()) == stored
    assert replay(load_router("adaptive", json.loads(stored)), STUDENTS) == replay(router, STUDENTS)


def test_the_fit_recovers_known_questions():
    random = np.random.default_rng(1)
    slopes, intercepts = np.linspace(0.5, 2, 15), random.normal(size=15)
    chances = 1 / (1 + np.exp(-random.normal(size=(5000, 1)) * slopes - intercepts))
    model = fit_items(1.0 * (random.random(chances.shape) < chances), Scale((1.0,) * 15, (8.0,)))
    assert model.slopes == pytest.approx(slopes, abs=0.2)
    assert np.diff(model.intercepts)[:, 0] == pytest.approx(intercepts, abs=0.15)


@pytest.mark.parametrize(
    ("weights", "error"), [([1] * 20, 0.01), ([5] * 20, 0.01), ([1, 2, 3, 4] * 5, 0.02), ([100] * 6 + [1] * 14, 0.08)]
)
def test_chances_match_exact_convolution(weights, error):
    model = fit_items(PILOT * weights, Scale(tuple(weights), (1.0,)))
    outlook = Outlook.of_student(model, {0: weights[0], 19: 0})
    exact = np.zeros((sum(weights) + 1, len(model.abilities)))
    exact[weights[0]] = outlook.posterior[0]
    for weight, (wrong, right) in zip(weights[1:19], model.curves.chances[1:19], strict=True):
        exact = exact * wrong + np.roll(exact, weight, axis=0) * right
    reaching = exact.sum(axis=1)[::-1].cumsum()[::-1]
    assert outlook.reaching(np.arange(len(exact))[:, None])[:, 0] == pytest.approx(reaching, abs=error)


@st.composite
def awkward_tests(draw):
    maxima = np.array(draw(st.lists(st.sampled_from([0, 0.5, 1, 1, 2.5, 100]), min_size=1, max_size=8)))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    points = random.random((draw(st.sampled_from([1, 25, 40])), len(maxima)))
    for column in points.T:
        column[:] = draw(st.sampled_from([column.round(), (column * 3).round() / 3, column.copy(), 0, 1, np.nan]))
    points[random.random(points.shape) < draw(st.sampled_from([0, 0.5]))] = np.nan
    shares = draw(st.lists(st.sampled_from([0, 0.1, 0.3, 0.5, 0.8, 1, 1.5]), min_size=1, max_size=6, unique=True))
    scale = Scale(tuple(maxima), tuple(sorted(share * maxima.sum() for share in shares)))
    return points * maxima, scale, random.random(len(maxima)).round(draw(st.integers(0, 1))) * maxima


@pytest.mark.filterwarnings("error")
@settings(max_examples=80)
@given(awkward_tests())
def test_any_test_trains_asks_something_and_is_certain_only_when_it_is(test):
    pilot, scale, student = test
    router = train_router("adaptive", pilot, scale)
    json.dumps(router.to_json(), allow_nan=False)
    answers, step = take(router, student)
    lowest = sum(answers.values())
    highest = lowest + sum(top for question, top in enumerate(scale.maxima) if question not in answers)
    assert answers
    assert scale.band_of(lowest) <= step.band <= scale.band_of(highest)
    assert 0 < step.confidence <= 1
    assert (step.confidence == 1) == (scale.band_of(lowest) == scale.band_of(highest))

    estimate = estimate_student(router.items, answers)
    assert lowest - 1e-6 <= estimate.low <= estimate.score <= estimate.high <= highest + 1e-6
    assert estimate.band_chances[step.band] == pytest.approx(step.confidence)
    assert scale.band_of(estimate.score) == step.band
    assert estimate.expected.sum() == pytest.approx(estimate.score, abs=1e-6)


def test_routing_imports_neither_scipy_nor_django():
    code = "import sys, assessment.routing.training, assessment.routing.estimates; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in modules
    assert not {"scipy", "sklearn", "django"} & set(modules)
