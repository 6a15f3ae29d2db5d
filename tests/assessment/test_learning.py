import re

import numpy as np

from assessment.models import Attempt, RoutingModel
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import current_model, sheet_of
from assessment.services.questions import create_question, update_question
from assessment.services.quizzes import Bands, add_questions, create_quiz, set_bands
from eduadapt.courses.models import Assignment
from tests.quizzes import (
    answer_all,
    choice,
    learn,
    make_adaptive_quiz,
    make_quiz,
    results_csv,
    simulated_points,
    sit,
    start,
    text_of,
    upload,
    url,
)


def test_the_twenty_fifth_full_result_makes_a_quiz_adaptive(as_teacher, course, student, classmate):
    quiz = make_quiz(course, 10)
    upload(quiz, results_csv(simulated_points(24, 10)))
    learn(quiz)
    assert "It needs 1 more full result before" in text_of(as_teacher.get(url("quiz", quiz)))
    assert sit(quiz, student).taken_as == "pilot"
    assert "Learning from the results" in text_of(as_teacher.get(url("quiz", quiz)))
    learn(quiz)
    assert "Learned from 25 students" in text_of(as_teacher.get(url("quiz", quiz)))
    assert start(quiz, classmate).taken_as == "adaptive"


def test_an_attempt_keeps_its_model_through_relearning(student, adaptive_quiz):
    attempt, first = start(adaptive_quiz, student), adaptive_quiz.model_id
    for seed in (1, 2, 3):
        upload(adaptive_quiz, results_csv(simulated_points(5, 14, seed), prefix=f"more{seed}-"))
        learn(adaptive_quiz)
    assert answer_all(attempt).model_id == first
    assert sorted(RoutingModel.objects.values_list("students", flat=True)) == [60, 70, 75]


def test_a_revision_quiz_of_used_questions_is_adaptive_at_once(course, student, adaptive_quiz):
    revision = create_quiz(course, title="Revision")
    add_questions(revision, list(course.questions.order_by("-created_at")[:10]))
    Assignment.objects.create(activity=revision.activity)
    learn(revision)
    assert start(revision, student).taken_as == "adaptive"


def test_questions_from_tests_that_no_one_took_both_of_still_adapt(as_teacher, course, student, adaptive_quiz):
    other = make_quiz(course, 8)
    upload(other, results_csv(simulated_points(40, 8, seed=1), prefix="other"))
    revision = create_quiz(course, title="Revision")
    add_questions(revision, list(course.questions.all()))
    learn(revision)
    assert sit(revision, student).band == 2
    assert "cannot be compared yet" in text_of(as_teacher.get(url("model", revision)))


def test_a_student_who_meets_a_question_twice_counts_once_with_their_first_answer(course, student, quiz):
    again = create_quiz(course, title="Again")
    add_questions(again, list(course.questions.all()))
    sit(quiz, student, knows=lambda index: False)
    sit(again, student)
    assert evidence_for(sheet_of(again.version_id)).pilot.tolist() == [[0, 0, 0, 0]]


def test_a_new_question_sends_the_quiz_back_to_full_and_is_named(as_teacher, course, student, adaptive_quiz):
    add_questions(adaptive_quiz, [create_question(course, choice(15))])
    assert start(adaptive_quiz, student).taken_as == "pilot"
    learn(adaptive_quiz)
    page = text_of(as_teacher.get(url("quiz", adaptive_quiz)))
    assert "25 more full results" in page
    assert "These questions have too few: Q15." in page
    offered = re.findall(r'type="hidden" name="remove" value="(.+?)"', as_teacher.get(url("quiz", adaptive_quiz)).text)
    as_teacher.post(url("arrange", adaptive_quiz), {"remove": offered})
    adaptive_quiz.refresh_from_db()
    learn(adaptive_quiz)
    assert "Runs adaptively" in text_of(as_teacher.get(url("quiz", adaptive_quiz)))


def test_corrected_wording_keeps_the_model_and_a_changed_question_does_not(course, adaptive_quiz):
    question = course.questions.get(name="Q1")
    update_question(question, choice(1, stem="Stem, spelled better"))
    adaptive_quiz.refresh_from_db()
    assert current_model(adaptive_quiz)
    update_question(question, choice(1, stem="Something else"), keep_results=False)
    learn(adaptive_quiz)
    assert current_model(adaptive_quiz) is None


def test_results_follow_a_change_of_points(course, adaptive_quiz):
    before = evidence_for(sheet_of(adaptive_quiz.version_id)).pilot
    update_question(course.questions.get(name="Q1"), choice(1, points=3))
    learn(adaptive_quiz)
    assert np.array_equal(evidence_for(sheet_of(adaptive_quiz.version_id)).pilot[:, 0], 3 * before[:, 0])
    assert current_model(adaptive_quiz).items.scale.maxima[0] == 3


def test_a_question_everyone_gets_right_and_a_band_no_one_reached_still_train(as_teacher, course, student):
    quiz, points = make_quiz(course, 8), simulated_points(30, 8)
    points[:, 0], points[:, -1] = 1, 0
    upload(quiz, results_csv(points))
    set_bands(quiz, Bands(["low", "middle", "perfect"], [4, 8], "points"))
    learn(quiz)
    for method in ("adaptive", "c45", "rules"):
        page = text_of(as_teacher.get(url("model", quiz), {"method": method}))
        assert "No one in these results is in: perfect" in page


def test_a_tree_that_would_ask_nothing_gives_the_full_test(as_teacher, course, student):
    quiz = make_quiz(course)
    upload(quiz, results_csv([[1, 1, 1, 1]] * 30))
    learn(quiz)
    page = as_teacher.post(url("choose_method", quiz), {"method": "c45"}, follow=True)
    assert "found nothing to tell the bands apart" in text_of(page)
    assert len(sit(quiz, student).asked) == 4


def test_the_model_page_compares_the_methods_and_opens_the_tree(as_teacher, course):
    quiz = make_adaptive_quiz(course)
    page = as_teacher.get(url("model", quiz))
    assert "Each of 60 students was replayed" in text_of(page)
    assert sum(sum(counts) for _, counts in page.context["confusion"]) == 60
    for method in ("adaptive", "c45"):
        top = as_teacher.get(url("model", quiz), {"method": method}).context["tree"]
        deeper = as_teacher.get(url("model", quiz), {"method": method, "at": "1"}).context
        assert [child.edge for child in top.children] == ["right", "wrong"]
        assert deeper["tree"].label == top.children[1].label
        assert [crumb.label for crumb in deeper["crumbs"]] == [f"{top.label} wrong"]
    assert "except if Q" in text_of(as_teacher.get(url("model", quiz), {"method": "rules"}))
    assert "How it decides" in text_of(as_teacher.get(url("model", quiz), {"method": "x", "at": "0" * 99 + "²"}))


def test_the_walk_through_ends_in_a_result_and_stores_nothing(as_teacher, adaptive_quiz):
    page = as_teacher.get(url("walkthrough", adaptive_quiz))
    while "trail" in page.context:
        page = as_teacher.post(url("walkthrough", adaptive_quiz), {"trail": page.context["trail"], "answer": 0})
    assert "excellent estimated" in text_of(page)
    assert not Attempt.objects.filter(upload=None).exists()
    assert not adaptive_quiz.activity.results.exists()
