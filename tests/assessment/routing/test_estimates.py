import numpy as np
import pytest

from assessment.routing.estimates import RANGE_COVERAGE, estimate_class, estimate_student, typical_points
from assessment.routing.replay import replay
from assessment.routing.training import train_router
from benchmarks.routing import as_asked, even_bands, simulated_test

pytestmark = pytest.mark.filterwarnings("error")

POINTS = simulated_test(2300, 20)
SCALE = even_bands(POINTS)
PILOT, STUDENTS = POINTS[:300], POINTS[300:]
TOPICS = [list(range(first, 20, 4)) for first in range(4)]


@pytest.fixture(scope="module")
def router():
    return train_router("adaptive", PILOT, SCALE)


def values(shares):
    return np.array([share.value for share in shares])


def after_quiz(router, points):
    return estimate_class(router.items, as_asked(router, points), SCALE.maxima, TOPICS)


def test_the_range_holds_the_full_score_and_the_score_lies_in_the_band(router):
    covered = []
    for student, result in zip(STUDENTS[:600], replay(router, STUDENTS[:600]), strict=True):
        estimate = estimate_student(router.items, {question: student[question] for question in result.asked})
        covered.append(estimate.low <= student.sum() <= estimate.high)
        assert SCALE.band_of(estimate.score) == result.last.band
        assert estimate.expected[result.asked].tolist() == student[result.asked].tolist()
    assert RANGE_COVERAGE - 0.01 < np.mean(covered) < RANGE_COVERAGE + 0.07


def test_a_full_test_leaves_nothing_to_estimate(router):
    estimate = estimate_student(router.items, dict(enumerate(STUDENTS[0])))
    assert estimate.low == estimate.score == estimate.high == STUDENTS[0].sum()
    assert estimate.band_chances[SCALE.band_of(estimate.score)] == 1


def test_typical_points_are_what_students_with_that_total_earn(router):
    alike = STUDENTS[STUDENTS.sum(axis=1) == 13]
    assert np.abs(typical_points(router.items, 13) - alike.mean(axis=0)).mean() < 0.05


@pytest.mark.parametrize(("total", "reached"), [(-1, 0), (0, 0), (7.5, 7.5), (20, 20), (25, 20)])
def test_typical_points_add_up_to_the_total(router, total, reached):
    points = typical_points(router.items, total)
    assert points.sum() == pytest.approx(reached)
    assert 0 <= points.min() <= points.max() <= 1


def test_the_class_estimate_beats_percent_correct_and_its_ranges_hold(router):
    raw_errors, errors, covered = [], [], []
    for points in np.split(STUDENTS[:1200], 30):
        truth, shares = points.mean(axis=0), after_quiz(router, points).questions
        raw_errors.append(values(estimate_class(None, as_asked(router, points), SCALE.maxima, []).questions) - truth)
        errors.append(values(shares) - truth)
        covered += [
            each.low <= true <= each.high for each, true in zip(shares, truth, strict=True) if each.answers < 40
        ]
    assert np.abs(errors).mean() < 0.6 * np.nanmean(np.abs(raw_errors))
    assert np.mean(covered) == pytest.approx(RANGE_COVERAGE, abs=0.06)


def test_a_weaker_class_than_the_pilot_shows_as_weaker(router):
    weak = STUDENTS[STUDENTS.sum(axis=1) < 10][:100]
    assert weak.mean() < PILOT.mean() - 0.2
    assert values(after_quiz(router, weak).topics).mean() == pytest.approx(weak.mean(), abs=0.04)


def test_a_topic_that_this_class_missed_shows_as_weak(router):
    points = STUDENTS[:100].copy()
    points[:, TOPICS[1]] *= np.random.default_rng(0).random((100, 5)) < 0.4
    truth = [points[:, topic].mean() for topic in TOPICS]
    assert truth[1] < PILOT[:, TOPICS[1]].mean() - 0.25
    assert values(after_quiz(router, points).topics) == pytest.approx(truth, abs=0.07)


def test_a_question_that_this_class_missed_shows_as_weak_though_most_were_not_asked_it(router):
    points, easiest = STUDENTS[:100].copy(), PILOT.mean(axis=0).argmax()
    points[:25, easiest], points[25:, easiest] = 0, np.nan
    assert estimate_class(router.items, points, SCALE.maxima, []).questions[easiest].value < 0.25


def test_a_question_that_everyone_answered_is_exact(router):
    seen = as_asked(router, STUDENTS[:30])
    seen[:, 0] = STUDENTS[:30, 0]
    share = estimate_class(router.items, seen, SCALE.maxima, []).questions[0]
    assert share.low == share.value == share.high == pytest.approx(STUDENTS[:30, 0].mean())
    assert share.answers == 30


def test_without_a_model_the_answers_speak_for_themselves():
    points = np.array([[1, 4, 1, np.nan], [0, 2, np.nan, np.nan]])
    estimate = estimate_class(None, points, [1, 4, 2, 1], [[0, 1], [3], []])
    exact, _, partial, unasked = estimate.questions
    assert (exact.low, exact.value, exact.high) == (0.5, 0.5, 0.5)
    assert partial.low < partial.value == 0.5 < partial.high
    assert np.isnan(unasked.value)
    assert values(estimate.topics) == pytest.approx([0.7, np.nan, np.nan], nan_ok=True)
    assert [topic.answers for topic in estimate.topics] == [4, 0, 0]


@pytest.mark.parametrize("points", [np.empty((0, 20)), np.full((3, 20), np.nan)])
def test_a_class_with_no_answers_does_not_echo_the_pilot(router, points):
    assert np.isnan(values(estimate_class(router.items, points, SCALE.maxima, TOPICS).topics)).all()


@pytest.mark.parametrize("score", [0, 1])
@pytest.mark.parametrize("students", [1, 300])
def test_a_class_that_is_all_right_or_all_wrong_has_sane_ranges(router, score, students):
    for share in after_quiz(router, np.full((students, 20), float(score))).topics:
        assert 0 <= share.low <= share.value <= share.high <= 1
        assert abs(share.value - score) < 0.45
