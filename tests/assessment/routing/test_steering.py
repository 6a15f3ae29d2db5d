from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.routing import choosing
from assessment.routing.exposure import Exposure
from assessment.routing.folds import full_test_bands
from assessment.routing.interface import Grouping
from assessment.routing.methods import METHODS
from assessment.routing.replay import replay
from assessment.routing.steering import Steering, next_step
from assessment.routing.training import train_router
from benchmarks.routing import band_if_skips_vanish, even_bands, simulated_test

POINTS = simulated_test(1200, 20)
SCALE = even_bands(POINTS)
PILOT, STUDENTS = POINTS[:200], POINTS[200:]
TOPICS = tuple(tuple(range(first, 20, 7)) for first in range(7))
PASSAGES = tuple(tuple(range(first, first + 5)) for first in range(0, 20, 5))


@pytest.fixture(scope="module")
def routers():
    return {method: train_router(method, PILOT, SCALE) for method in METHODS}


@pytest.fixture(scope="module")
def router(routers):
    return routers["adaptive"]


def take(router, student, seed=0, grouping=Grouping(), skips_at=()):  # noqa: B008
    """Return every screen shown, the answers, and the last step. The student skips on the screens numbered."""
    shown, answers, skipped, just = [], {}, (), False
    while True:
        step = next_step(router, answers, Steering(seed, grouping.topics, grouping.passages, skipped, just))
        if step.question is None:
            return shown, answers, step
        assert step.question not in answers
        just = len(shown) in skips_at and step.question not in skipped
        shown.append(step.question)
        if just:
            skipped += (step.question,)
        else:
            answers[step.question] = student[step.question]


def readings(questions, grouping):
    """The passages, once for each time that the student comes to one."""
    return [passage for passage, _ in groupby(map(grouping.passage_of, questions)) if passage]


def test_variety_spreads_the_questions_at_almost_no_cost(router, monkeypatch):
    varied = Exposure.of([each.asked for each in replay(router, STUDENTS)], 20)
    monkeypatch.setattr(choosing, "VARIETY", 0)
    monkeypatch.setattr(choosing, "FIRST_VARIETY", 0)
    plain = Exposure.of([each.asked for each in replay(router, STUDENTS)], 20)
    assert (plain.first_questions, max(plain.met)) == (1, 1)
    assert varied.first_questions >= 5
    assert max(varied.first) < 0.5
    assert max(varied.met) < 0.95
    assert sum(varied.met) < 1.04 * sum(plain.met)


def test_expected_exposure_is_close_to_what_students_meet(router):
    real = Exposure.of([each.asked for each in replay(router, STUDENTS)], 20)
    assert Exposure.expected(router, router.items, Grouping()).met == pytest.approx(real.met, abs=0.1)


def test_training_follows_the_route_that_a_sitting_takes(router):
    grouping, seeds = Grouping(TOPICS, PASSAGES[:3]), np.arange(30) * 70_000_001
    for student, seed, result in zip(STUDENTS, seeds, replay(router, STUDENTS[:30], seeds, grouping), strict=False):
        shown, _, step = take(router, student, int(seed), grouping)
        assert (shown, step.band) == (result.asked, result.last.band)
        assert step.confidence == pytest.approx(result.last.confidence)


@st.composite
def groupings(draw):
    places = draw(st.lists(st.integers(0, 5), min_size=20, max_size=20))
    passages = (tuple(each for each in range(20) if places[each] == place) for place in range(draw(st.integers(0, 6))))
    topics = draw(st.lists(st.lists(st.integers(0, 19), min_size=1, max_size=4, unique=True).map(tuple), max_size=8))
    return Grouping(tuple(topics), tuple(filter(None, passages)))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=60)
@given(grouping=groupings(), seed=st.integers(0, 2**31))
def test_every_topic_is_touched_and_no_passage_is_read_twice(routers, method, grouping, seed):
    student = STUDENTS[seed % len(STUDENTS)]
    shown, answers, step = take(routers[method], student, seed, grouping)
    assert all(answers.keys() & topic for topic in grouping.topics)
    assert len(readings(shown, grouping)) == len(set(readings(shown, grouping)))
    if method != "adaptive":
        assert step.band == take(routers[method], student)[2].band


@pytest.mark.parametrize("method", ["c45", "rules"])
def test_a_fixed_method_adds_only_the_questions_that_its_topics_lack(routers, method):
    for student in STUDENTS[:30]:
        own = take(routers[method], student)[0]
        shown = take(routers[method], student, grouping=Grouping(TOPICS))[0]
        assert shown[: len(own)] == own
        assert len(shown) - len(own) == sum(not set(own) & set(topic) for topic in TOPICS)


def test_a_question_of_two_topics_touches_both(routers):
    own = take(routers["c45"], STUDENTS[0])[0]
    one, both, other = [each for each in range(20) if each not in own][:3]
    assert take(routers["c45"], STUDENTS[0], grouping=Grouping(((one, both), (both, other))))[0] == [*own, both]


def test_touching_topics_early_is_cheaper_than_adding_them_at_the_end(router):
    topped_up = [7 + len(each.asked) - len({q % 7 for q in each.asked}) for each in replay(router, STUDENTS)]
    grouping = Grouping(TOPICS)
    covering = train_router("adaptive", PILOT, SCALE, grouping=grouping)
    assert np.mean([len(each.asked) for each in replay(covering, STUDENTS, grouping=grouping)]) < np.mean(topped_up)


@pytest.mark.parametrize(("wanted", "within"), [(0.9, 0.03), (1, 0)])
def test_the_agreement_holds_though_a_passage_once_left_is_closed(wanted, within):
    grouping = Grouping(PASSAGES, PASSAGES)
    results = replay(train_router("adaptive", PILOT, SCALE, wanted, grouping=grouping), STUDENTS, grouping=grouping)
    agreed = np.mean([each.last.band for each in results] == full_test_bands(STUDENTS, SCALE))
    assert agreed == pytest.approx(wanted, abs=within)


@settings(max_examples=60)
@given(grouping=groupings(), seed=st.integers(0, 2**31), skips_at=st.sets(st.integers(0, 9), max_size=4))
def test_whatever_is_put_off_comes_back_and_the_stop_is_judged_again(router, grouping, seed, skips_at):
    shown, answers, step = take(router, STUDENTS[seed % len(STUDENTS)], seed, grouping, skips_at)
    assert set(shown) == set(answers)
    assert all(answers.keys() & topic for topic in grouping.topics)
    assert next_step(router, answers, Steering(seed, grouping.topics, grouping.passages)) == step


def test_a_question_put_off_is_replaced_even_if_it_was_the_last(router):
    for student in STUDENTS[:20]:
        route = take(router, student)[0]
        shown = take(router, student, skips_at={len(route) - 1})[0]
        assert shown[: len(route)] == route
        assert len(route) == 20 or shown[len(route)] not in route


def test_a_question_put_off_comes_back_before_its_passage_is_left(router):
    grouping = Grouping(passages=PASSAGES)
    for seed, student in enumerate(STUDENTS[:20]):
        shown = take(router, student, seed, grouping, skips_at={0})[0]
        assert (shown.count(shown[0]), shown[1] != shown[0]) == (2, True)
        assert len(readings(shown, grouping)) == len(set(readings(shown, grouping)))


def test_skipping_what_one_would_get_wrong_buys_no_better_band(router):
    students = STUDENTS[:250]
    honest, skipping = replay(router, students), replay(router, students, skips=2)
    assert np.mean([len(each.skipped) for each in skipping]) > 1
    gains = [after.last.band - before.last.band for before, after in zip(honest, skipping, strict=True)]
    assert np.mean(np.abs(gains)) < 0.01
    vanishing = [band_if_skips_vanish(router, student, seed)[0] for seed, student in enumerate(students)]
    assert np.mean(vanishing) > np.mean([each.last.band for each in honest]) + 0.1
