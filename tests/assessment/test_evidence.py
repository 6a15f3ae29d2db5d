"""Which attempts a quiz learns from, and which of their answers."""

import numpy as np
import pytest

from assessment.models import Attempt, Quiz
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import sheet_of
from assessment.services.attempts import go_on, record_answer
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions, create_quiz, remove_questions, set_trial
from assessment.services.regrading import drop
from tests.cast import enrol
from tests.quizzes import RIGHT, answer_all, choice, learn, sit, start


def evidence(quiz):
    quiz.refresh_from_db()
    return evidence_for(sheet_of(quiz.version_id))


def routed_names(quiz):
    """The questions in each adaptive row."""
    rows, names = evidence(quiz).routed, dict(quiz.activity.course.questions.values_list("pk", "name"))
    items = sheet_of(quiz.version_id).items
    return [{names[items[column].question_id] for column in np.flatnonzero(~np.isnan(row))} for row in rows]


def names(indexes):
    return {f"Q{index + 1}" for index in indexes}


def configure(quiz, **fields):
    Quiz.objects.filter(pk=quiz.pk).update(**fields)


def test_a_finished_adaptive_attempt_trains_but_tests_nothing(student, classmate, adaptive_quiz):
    before, attempt = adaptive_quiz.model, sit(adaptive_quiz, student)
    record_answer(start(adaptive_quiz, classmate), position=0, response=RIGHT)
    assert routed_names(adaptive_quiz) == [names(attempt.asked)]
    learn(adaptive_quiz)
    assert (adaptive_quiz.model.students, adaptive_quiz.model.comparison["students"]) == (61, 60)
    assert adaptive_quiz.model.items != before.items
    assert adaptive_quiz.model.routers["c45"] == before.routers["c45"]


def test_an_attempt_continued_by_choice_counts_as_far_as_its_stop(student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    go_on(attempt, in_full=True)
    assert len(answer_all(Attempt.objects.get(pk=attempt.pk)).asked) == 14
    assert routed_names(adaptive_quiz) == [names(attempt.asked)]
    assert len(evidence(adaptive_quiz).pilot) == 60


def test_a_complete_attempt_may_test_a_model_only_if_chance_made_it_so(student, classmate, adaptive_quiz):
    configure(adaptive_quiz, check_percent=100)
    sit(adaptive_quiz, student)
    Attempt.objects.filter(pk=sit(adaptive_quiz, classmate).pk).update(taken_as="adaptive", stopped_after=14)
    assert routed_names(adaptive_quiz) == [names(range(14))]
    assert len(evidence(adaptive_quiz).pilot) == 61


@pytest.mark.parametrize("flaw", [{"is_practice": True}, {"lapsed": [0]}, {"unmarked": [0]}, {"skips": [0]}])
def test_some_adaptive_attempts_teach_nothing(student, adaptive_quiz, flaw):
    attempt = sit(adaptive_quiz, student)
    assert 0 not in attempt.asked
    Attempt.objects.filter(pk=attempt.pk).update(**flaw)
    assert routed_names(adaptive_quiz) == []


def test_of_repeat_attempts_the_first_counts(student, adaptive_quiz):
    configure(adaptive_quiz, attempts_allowed=3)
    first = sit(adaptive_quiz, student)
    sit(adaptive_quiz, student, knows=lambda index: False, seed=1)
    configure(adaptive_quiz, check_percent=100)
    sit(adaptive_quiz, student)
    assert routed_names(adaptive_quiz) == [names(first.asked)]
    assert (len(evidence(adaptive_quiz).pilot), evidence(adaptive_quiz).students) == (60, 61)


def test_a_full_test_with_gaps_left_by_an_adaptive_attempt_tests_nothing(course, student, adaptive_quiz):
    sit(adaptive_quiz, student)
    again = create_quiz(course, title="Again", mode="full")
    add_questions(again, list(course.questions.all()))
    sit(again, student)
    assert routed_names(adaptive_quiz) == [names(range(14))]
    assert len(evidence(adaptive_quiz).pilot) == 60


@pytest.mark.parametrize("by_regrade", [False, True])
def test_a_route_counts_only_up_to_an_answer_that_the_quiz_has_lost(course, student, adaptive_quiz, by_regrade):
    attempt = sit(adaptive_quiz, student, knows=lambda index: index < 8)
    assert len(attempt.asked) > 3
    third = course.questions.get(name=f"Q{attempt.asked[2] + 1}")
    if by_regrade:
        drop(adaptive_quiz, third, None)
    else:
        remove_questions(adaptive_quiz, third.pk)
    assert routed_names(adaptive_quiz) == [names(attempt.asked[:2])]


def test_a_question_tried_on_25_students_can_count_without_another_pilot(course, student, adaptive_quiz):
    question = create_question(course, choice(15))
    add_questions(adaptive_quiz, [question], on_trial=True)
    configure(adaptive_quiz, trial_percent=100)
    for number in range(25):
        sit(adaptive_quiz, enrol(course, f"trier{number}"), lambda index, odd=number % 2: odd, seed=number)
    set_trial(adaptive_quiz, question.pk, on_trial=False)
    learn(adaptive_quiz)
    attempt = start(adaptive_quiz, student)
    assert (attempt.taken_as, len(attempt.points)) == ("adaptive", 15)
