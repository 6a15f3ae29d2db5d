import subprocess
import sys

import numpy as np
import pytest

from assessment.analysis import analyse
from assessment.analysis.answers import Answers, Picks
from assessment.analysis.flags import FALSE_ALARMS, Flag, Kind, students_needed
from tests.quizzes import simulated_points


def flag_of(slopes, pulls, credits=(1, 0, 0, 0), *, students=500, seed=0, single=True, with_options=True, others=12):
    """Flag a question whose options draw students by `slope * ability + pull`. A fifth option is leaving it blank."""
    ability, chance = np.random.default_rng(seed).normal(size=(students, 1)), np.random.default_rng(seed + 1000)
    appeal = ability * slopes + pulls
    if single:
        ticked = (appeal + chance.gumbel(size=appeal.shape)).argmax(axis=1)[:, None] == np.arange(len(credits))
    else:
        ticked = appeal + chance.logistic(size=appeal.shape) > 0
    points = np.column_stack([(ticked @ credits).clip(0, 1), simulated_points(students, others, seed)]).astype(float)
    picks = {0: Picks(ticked, np.full(students, True), credits, single)} if with_options else {}
    return analyse(Answers(points, np.ones(others + 1), picks=picks)).flags[0]


@pytest.mark.parametrize(
    ("slopes", "pulls", "expected"),
    [
        pytest.param([1.2, 0, 0, 0], [2, 0, 0, 0], None, id="sound"),
        pytest.param([1.2, 0, 0, 0], [6, 0, 0, 0], None, id="so easy that it cannot separate"),
        pytest.param([1.2, 0, 0, 0], [-0.5, 0, 0, 0], Flag(Kind.NOT_LEARNED), id="hard"),
        pytest.param([1.2, 0, 0, 0], [0, 0, 1.5, 0], Flag(Kind.NOT_LEARNED, 2), id="a shared misconception"),
        pytest.param([0, 0, 1.2, 0], [0, 0, 1.5, 0], Flag(Kind.WRONG_KEY, 2), id="keyed wrongly"),
        pytest.param([1.5, 1.5, 0, 0], [0.5, 0, 0, 0], Flag(Kind.SECOND_OPTION, 1), id="two right options"),
        pytest.param([1, 0, 0, 0, -3], [2, 1, 0, 0, 0], None, id="weak students leave it blank"),
    ],
)
def test_each_pattern_gets_its_own_flag(slopes, pulls, expected):
    assert flag_of(slopes, pulls, students=800) == expected


def test_a_question_that_ability_does_not_help_with_does_not_separate():
    assert flag_of([0, 0, 0, 0], [1.5, 0, 0, 0], students=2000) == Flag(Kind.NO_SEPARATION)


def test_a_second_option_that_has_credit_is_no_longer_flagged():
    assert flag_of([1.5, 1.5, 0, 0], [1, 0.5, 0, 0], (1, 1, 0, 0)) is None


def test_a_wrong_key_shows_in_points_alone_but_names_no_option():
    assert flag_of([0, 0, 1.2, 0], [0, 0, 1.5, 0], with_options=False) == Flag(Kind.WRONG_KEY)


def test_a_small_class_is_sent_to_check_a_key_that_it_cannot_prove_wrong():
    assert flag_of([0, 0, 0.3, 0], [0, 0, 3, 0], students=28) == Flag(Kind.UNEXPLAINED, 2)


def test_a_multiple_response_key_with_one_option_too_many_or_too_few():
    slopes, pulls = [1.5, 1.5, -1, -1], [1, 1, -1, -1]
    assert flag_of(slopes, pulls, (0.5, 0.5, -0.5, -0.5), single=False) is None
    assert flag_of(slopes, pulls, (0.34, 0.33, 0.33, -1), single=False) == Flag(Kind.SHUNNED_OPTION, 2)
    assert flag_of(slopes, pulls, (1, -0.3, -0.3, -0.3), single=False) == Flag(Kind.SECOND_OPTION, 1)


def test_a_very_short_quiz_gets_no_fault_flags():
    assert not flag_of([0, 0, 1.2, 0], [0, 0, 1.5, 0], others=2).is_fault


def test_small_classes_with_sound_questions_are_rarely_alarmed_though_most_show_a_negative_discrimination():
    chance, alarmed, negative = np.random.default_rng(0), [], []
    for _ in range(150):
        points = 1.0 * (0.4 * chance.normal(size=(28, 1)) + chance.normal(size=(28, 20)) > np.linspace(-1.2, 0.5, 20))
        found = analyse(Answers(points, np.ones(20)))
        alarmed.append(any(flag.is_fault for flag in found.flags if flag))
        negative.append(any(each.discrimination.value < 0 for each in found.figures if each.discrimination))
    assert np.mean(alarmed) <= FALSE_ALARMS and np.mean(negative) > 0.6


def test_the_students_said_to_be_needed_catch_most_wrong_keys():
    students = students_needed(13)
    flags = [flag_of([0, 0, 0.8, 0], [0, 0, 1.5, 0], students=students, seed=seed) for seed in range(30)]
    assert flags.count(Flag(Kind.WRONG_KEY, 2)) >= 20


def test_the_analysis_loads_neither_scipy_nor_django():
    code = "import sys, assessment.analysis; sys.exit(bool({'scipy', 'django'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
