from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assessment.models import Attempt, Mark, Quiz, Response
from assessment.queries.sheets import sheet_of
from assessment.services.attempts import continue_in_full, move_attempts, record_answer, reveal_keys
from assessment.services.questions import update_question
from eduadapt.courses.models import Enrolment, Group, Result
from tests.cast import enrol
from tests.quizzes import RIGHT, WRONG, answer_all, choice, make_adaptive_quiz, sit, start, text_of, url

HTMX = {"HX-Request": "true"}


def test_a_full_test_asks_everything_in_order_and_gives_an_exact_result(as_student, student, quiz):
    assert "There are 4 questions" in text_of(as_student.get(url("quiz", quiz)))
    page = as_student.post(url("start", quiz), follow=True)
    for position, answer in enumerate([RIGHT, RIGHT, WRONG, RIGHT]):
        assert f"Stem number {position + 1}?" in text_of(page)
        page = as_student.post(page.request["PATH_INFO"], {"position": position, "answer": answer}, follow=True)

    assert "sufficient Exact score: 3 of 4 points" in text_of(page)
    assert "Secret feedback 3" in text_of(page)
    result = Result.objects.get(learner=student.learner)
    assert (result.score, result.out_of, result.band, result.is_exact) == (3, 4, "sufficient", True)
    assert list(Mark.objects.order_by("pk").values_list("points", flat=True)) == [1, 1, 0, 1]


def test_starting_twice_gives_one_attempt(as_student, quiz):
    assert as_student.post(url("start", quiz)).url == as_student.post(url("start", quiz)).url
    assert Attempt.objects.count() == 1


def test_an_answer_sent_again_from_an_old_page_changes_nothing(as_student, student, quiz):
    attempt = start(quiz, student)
    as_student.post(url("attempt", attempt), {"position": 0, "answer": WRONG})
    page = text_of(as_student.post(url("attempt", attempt), {"position": 0, "answer": RIGHT}))
    assert "your first answer counts" in page
    assert "Stem number 2?" in page
    assert list(Response.objects.values_list("data", flat=True)) == [WRONG]


def test_of_two_requests_that_read_the_same_state_only_one_is_recorded(student, quiz):
    first = start(quiz, student)
    second = Attempt.objects.get()
    record_answer(first, position=0, response=WRONG)
    assert record_answer(second, position=0, response=RIGHT).points == [0, None, None, None]
    assert Response.objects.count() == Mark.objects.count() == 1


def test_a_new_device_resumes_at_the_right_question(student, quiz):
    record_answer(start(quiz, student), position=0, response=RIGHT)
    other_device = Client()
    other_device.force_login(student)
    assert "Stem number 2?" in text_of(other_device.get(url("quiz", quiz), follow=True))


def test_sending_nothing_asks_again_but_not_knowing_is_recorded_as_blank(as_student, student, quiz):
    attempt = start(quiz, student)
    assert "Give an answer" in text_of(as_student.post(url("attempt", attempt), {"position": 0}))
    assert not Response.objects.exists()
    as_student.post(url("attempt", attempt), {"position": 0, "answer": RIGHT, "blank": 1})
    attempt.refresh_from_db()
    assert (Response.objects.get().status, attempt.blanks, attempt.points[0]) == ("blank", [0], 0)


def test_the_next_question_does_not_tell_whether_the_last_answer_was_right(student, classmate, quiz):
    pages = []
    for user, answer in ((student, RIGHT), (classmate, WRONG)):
        client = Client()
        client.force_login(user)
        sent = {"position": 0, "answer": answer}
        pages.append(client.post(url("attempt", start(quiz, user)), sent, headers=HTMX).content)
    assert pages[0] == pages[1]
    assert b"Stem number 2?" in pages[0]
    assert b"Secret" not in pages[0]


def test_an_adaptive_answer_takes_few_statements(as_student, student, adaptive_quiz):
    attempt = start(adaptive_quiz, student)
    with CaptureQueriesContext(connection) as statements:
        page = as_student.post(url("attempt", attempt), {"position": 0, "answer": RIGHT}, headers=HTMX)
    assert "Question 2" in text_of(page)
    assert len(statements) <= 8


@pytest.mark.parametrize("method", ["adaptive", "c45", "rules"])
def test_each_method_places_a_strong_student_without_asking_everything(student, adaptive_quiz, method):
    Quiz.objects.update(method=method)
    attempt = sit(adaptive_quiz, student)
    assert (attempt.method, attempt.band, attempt.is_exact) == (method, 2, False)
    assert 0 < len(attempt.asked) < 14
    assert attempt.low <= attempt.score <= attempt.high <= 14


def test_an_estimate_says_how_sure_it_is_and_hides_the_keys(as_student, student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student, knows=lambda index: False)
    page = text_of(as_student.get(url("attempt", attempt)))
    assert "not sufficient estimated" in page
    assert "% sure" in page
    assert "most likely between" in page
    assert "work on this" in page
    assert "Secret" not in page
    assert Result.objects.get(learner=student.learner).is_exact is False


def test_a_topic_that_was_not_asked_says_so(as_student, student, course, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    unasked = sheet_of(attempt.version_id).items[attempt.points.index(None)]
    course.topics.create(name="Rare").questions.add(unasked.question_id)
    assert "Rare not tested" in text_of(as_student.get(url("attempt", attempt)))


def test_only_the_topic_with_wrong_answers_separates_a_student_from_the_next_band(as_student, student, quiz):
    page = text_of(as_student.get(url("attempt", sit(quiz, student, knows=lambda index: index % 2))))
    assert "Odd Points: 0 of 2, from 2 answers work on this Even Points: 2 of 2, from 2 answers on track" in page


def test_answering_the_rest_replaces_the_estimate(as_student, student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    known = len(attempt.asked)
    assert "Secret" not in text_of(as_student.post(url("continue_in_full", attempt), follow=True))
    attempt = answer_all(Attempt.objects.get(pk=attempt.pk), knows=lambda index: False)
    assert (attempt.taken_as, attempt.is_exact, attempt.score) == ("choice", True, known)
    assert sorted(attempt.asked) == list(range(14))
    assert list(student.learner.results.order_by("pk").values_list("is_exact", flat=True)) == [False, True]


def test_seeing_the_keys_ends_the_chance_of_an_exact_result(as_student, student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    page = text_of(as_student.post(url("reveal_keys", attempt), follow=True))
    assert page.count("Secret feedback") == len(attempt.asked)
    continue_in_full(attempt)
    assert Attempt.objects.get(pk=attempt.pk).current is None


def test_keys_cannot_be_opened_from_another_tab_while_answering_the_rest(student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    continue_in_full(attempt)
    reveal_keys(attempt)
    assert Attempt.objects.get(pk=attempt.pk).keys_seen_at is None


def test_the_teacher_can_turn_off_exact_results_and_keys(as_student, student, adaptive_quiz):
    Quiz.objects.update(allows_exact=False, shows_answers=False)
    attempt = sit(adaptive_quiz, student)
    for route in ("continue_in_full", "reveal_keys"):
        page = text_of(as_student.post(url(route, attempt), follow=True))
        assert "has not opened the right answers" in page
        assert "Secret" not in page


def test_the_first_group_takes_it_in_full_and_the_next_adaptively(course, group, student):
    quiz = make_adaptive_quiz(course, mode="pilot_first", pilot_group_id=group.pk)
    later = enrol(course, "later", Group.objects.create(course=course, name="8B"))
    assert (start(quiz, student).taken_as, start(quiz, later).taken_as) == ("pilot", "adaptive")


def test_a_full_test_stays_full_though_it_has_a_model(course, student):
    assert len(sit(make_adaptive_quiz(course, mode="full"), student).asked) == 14


def test_an_attempt_keeps_the_questions_and_keys_that_it_started_with(as_student, course, student, quiz):
    attempt = start(quiz, student)
    update_question(course.questions.get(name="Q1"), choice(1, stem="Rewritten", key={"right": WRONG}, points=5))
    assert "Stem number 1?" in text_of(as_student.get(url("attempt", attempt)))
    assert answer_all(attempt).score == 4


def test_finishing_after_the_due_date_is_late_but_going_on_for_an_exact_result_is_not(
    student, classmate, adaptive_quiz
):
    punctual = sit(adaptive_quiz, student)
    adaptive_quiz.activity.assignments.update(due_at=timezone.now() - timedelta(minutes=1))
    continue_in_full(punctual)
    answer_all(Attempt.objects.get(pk=punctual.pk))
    sit(adaptive_quiz, classmate)
    assert set(student.learner.results.values_list("status", flat=True)) == {"done"}
    assert classmate.learner.results.get().status == "late"


def test_a_draft_or_another_groups_quiz_does_not_exist_for_a_student(as_student, course, quiz):
    quiz.activity.assignments.update(group=Group.objects.create(course=course, name="8B"))
    assert as_student.get(url("quiz", quiz)).status_code == as_student.post(url("start", quiz)).status_code == 404
    quiz.activity.assignments.all().delete()
    assert as_student.get(url("quiz", quiz)).status_code == 404


def test_a_withdrawn_student_cannot_go_on(as_student, student, quiz):
    attempt = start(quiz, student)
    Enrolment.objects.update(status="withdrawn")
    assert as_student.post(url("attempt", attempt), {"position": 0, "answer": RIGHT}).status_code == 404


def test_a_merged_student_keeps_the_finished_attempt(as_student, course, student, classmate, quiz):
    finished = sit(quiz, classmate)
    start(quiz, student)
    move_attempts(course.pk, classmate.learner.pk, student.learner.pk)
    assert as_student.get(url("quiz", quiz)).url == url("attempt", finished)


def test_responses_and_marks_never_change(student, quiz):
    sit(quiz, student)
    for record in (Response.objects.first(), Mark.objects.first()):
        with pytest.raises(TypeError, match="never changes"):
            record.save()
