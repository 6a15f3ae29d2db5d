import numpy as np
import pytest

from assessment.models import Attempt, Mark, Quiz
from assessment.queries.sheets import sheet_of
from assessment.question_types.choice import single_key
from assessment.routing.correcting import refitted
from assessment.routing.fitting import fit_items
from assessment.routing.interface import Scale
from assessment.services.attempts import record_answer, submit
from assessment.services.questions import update_question
from assessment.services.quizzes import create_quiz
from eduadapt.courses.models import Result
from tests.quizzes import (
    RIGHT,
    WRONG,
    answer_all,
    choice,
    make_quiz,
    save,
    simulated_points,
    sit,
    start,
    text_of,
    upload,
    url,
)


def swap_key(course, number, **fields):
    question = course.questions.get(name=f"Q{number}")
    update_question(question, choice(number, key=single_key(WRONG, 2), **fields))
    return question


def scores():
    return dict(Attempt.objects.values_list("learner__name", "score"))


def test_a_fixed_key_is_previewed_then_applied_with_history(as_teacher, course, student, classmate, quiz):
    sit(quiz, student)
    wronged = sit(quiz, classmate, knows=lambda index: index == 1)
    upload(quiz, "student,Q1,Q2,Q3,Q4\npast,1,0,0,0")
    question = swap_key(course, 1)
    assert "some results still use the old one" in text_of(as_teacher.get(url("report", quiz)))

    preview = text_of(as_teacher.get(url("regrade", question)))
    assert (
        "2 results would change 2 students would move to another band. 1 uploaded result holds only points" in preview
    )
    assert "Classmate not sufficient → sufficient 1/4 → 2/4" in preview
    assert scores() == {"Student": 4, "Classmate": 1, "past": 1}

    for _ in range(2):
        as_teacher.post(url("regrade", question))
    assert scores() == {"Student": 3, "Classmate": 2, "past": 1}
    assert list(classmate.learner.results.order_by("pk").values_list("score", flat=True)) == [1, 2]
    marks = wronged.marks.filter(key__version__question=question).order_by("pk")
    assert list(marks.values_list("points", "user__username")) == [(0, None), (1, "teacher")]
    assert "Student excellent → sufficient" in text_of(as_teacher.get(url("history", quiz, quiz.regrades.get())))
    assert "still use the old one" not in text_of(as_teacher.get(url("report", quiz)))


def test_the_key_of_uploaded_letters_is_fixed_without_typing_in_the_question(as_teacher, course):
    upload(create_quiz(course, title="Paper"), "student,Q1,Q2\nKEY,A,B\none,A,B\ntwo,B,B", maxima=[1, 1])
    question = course.questions.get(name="Q1")
    sent = {"kind": "choice", "name": "Q1", "points": 1, "stem": "", "option_0": "A", "option_1": "B", "right": 1}
    assert as_teacher.post(url("edit_question", question), sent).url.startswith(url("regrade", question))
    as_teacher.post(url("regrade", question))
    assert scores() == {"one": 1, "two": 2}


def test_a_key_for_other_options_regrades_nothing(as_teacher, course, student, quiz):
    sit(quiz, student)
    question = swap_key(course, 1, content={"options": ["second 1", "first 1"], "shuffle": True})
    as_teacher.post(url("regrade", question))
    assert scores() == {"Student": 4}


def test_an_attempt_under_way_is_marked_by_the_fixed_key_and_keeps_its_wording(
    as_teacher, as_student, course, student, quiz
):
    attempt = save(start(quiz, student), {0: WRONG})
    as_teacher.post(url("regrade", swap_key(course, 1, stem="Reworded")))
    assert "Stem number 1?" in text_of(as_student.get(url("attempt", attempt)))
    assert submit(attempt).score == 1


def test_dropping_a_question_takes_it_out_of_every_result(as_teacher, course, student, classmate, quiz):
    sit(quiz, student, knows=lambda index: index != 0)
    live = save(start(quiz, classmate), {0: RIGHT, 2: RIGHT})
    upload(quiz, "student,Q1,Q2,Q3,Q4\npast,1,0,0,1")
    address = url("drop", quiz, course.questions.get(name="Q1"))
    assert "Student sufficient → excellent 3/4 → 3/3" in text_of(as_teacher.get(address))
    as_teacher.post(address)
    live = submit(live)
    assert (scores(), live.given) == ({"Student": 3, "Classmate": 1, "past": 1}, [None, RIGHT, None])
    assert len(sheet_of(Quiz.objects.get().version_id).items) == 3
    assert student.learner.attempts.get().responses.count() == 4


def test_the_teacher_sees_an_attempts_questions_by_name_and_its_changed_total(
    as_teacher, as_student, course, student, quiz
):
    attempt = sit(quiz, student, knows=lambda index: index != 0)
    as_teacher.post(url("drop", quiz, course.questions.get(name="Q1")))
    page = text_of(as_teacher.get(url("review_attempt", attempt)))
    assert "3/4 → 3/3" in page
    assert "Question 1 Q2" in page
    assert "Q2" not in text_of(as_student.get(url("attempt", attempt)))


def test_the_only_question_cannot_be_dropped(as_teacher, course, student):
    quiz = make_quiz(course, 1)
    sit(quiz, student)
    assert "cannot be dropped" in text_of(as_teacher.post(url("drop", quiz, course.questions.get()), follow=True))


def test_a_teachers_mark_is_previewed_and_outlasts_a_new_key(as_teacher, as_student, course, student, quiz):
    attempt = sit(quiz, student, knows=lambda index: False)
    address, sent = url("override", attempt, course.questions.get(name="Q1")), {"points_0": 0.5, "comment": "Half."}
    assert "0/4 → 0.5/4" in text_of(as_teacher.post(address, sent | {"preview": ""}))
    assert not Mark.objects.filter(is_by_hand=True).exists()
    assert "less than or equal to 1" in text_of(as_teacher.post(address, sent | {"points_0": 2}))
    as_teacher.post(address, sent)
    as_teacher.post(url("regrade", swap_key(course, 1)))
    assert scores() == {"Student": 0.5}
    assert "Marked by the teacher Half." in text_of(as_student.get(url("attempt", attempt)))


def test_a_regrade_leaves_an_excused_student_excused(as_teacher, course, student, quiz):
    sit(quiz, student)
    Result.objects.create(learner=student.learner, activity=quiz.activity, status="excused")
    as_teacher.post(url("regrade", swap_key(course, 1)))
    assert Result.objects.order_by("pk").last().status == "excused"


@pytest.mark.parametrize("method", ["adaptive", "c45", "rules"])
def test_an_estimate_that_is_no_longer_sure_is_flagged_and_can_go_on(
    as_teacher, as_student, course, student, adaptive_quiz, method
):
    Quiz.objects.update(method=method, allows_exact=False, agreement=0.97)
    attempt = sit(adaptive_quiz, student)
    question = swap_key(course, attempt.asked[0] + 1)
    assert "1 estimate would no longer be sure enough" in text_of(as_teacher.get(url("regrade", question)))
    as_teacher.post(url("regrade", question))
    assert "not sure enough" in text_of(as_student.get(url("attempt", attempt)))

    as_student.post(url("go_on", attempt), {"until_sure": ""})
    continued = answer_all(Attempt.objects.get(pk=attempt.pk))
    assert len(continued.asked) > len(attempt.asked)
    assert (continued.is_unsure, continued.taken_as) == (False, "adaptive")


def test_dropping_the_question_on_screen_moves_on_and_ignores_its_answer(as_teacher, course, student, adaptive_quiz):
    attempt = record_answer(start(adaptive_quiz, student), position=0, response=RIGHT)
    as_teacher.post(url("drop", adaptive_quiz, course.questions.get(name=f"Q{attempt.current + 1}")))
    attempt = record_answer(attempt, position=1, response=WRONG)
    assert list(attempt.answers.values()) == [1]
    assert answer_all(attempt).high <= 13


def test_a_miskeyed_question_is_refitted_close_to_its_true_curve():
    points, scale = simulated_points(400, 12).astype(float), Scale((1,) * 12, (6,))
    miskeyed = points.copy()
    miskeyed[:, 5] = 1 - points[:, 5]
    true, wrong = fit_items(points, scale), fit_items(miskeyed, scale)
    errors = [
        np.abs(each.curves.mean[5] - true.curves.mean[5]) @ true.population
        for each in (wrong, refitted(wrong, 5, points))
    ]
    assert errors[1] < 0.05 < errors[0]
