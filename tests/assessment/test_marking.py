"""Essays, and typed answers that the key did not foresee."""

import pytest

from assessment.models import Attempt
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import sheet_of
from assessment.services.attempts import submit
from eduadapt.courses.models import Result
from tests.cast import enrol
from tests.quizzes import make_essay_quiz, save, text_of, url, write_essay


@pytest.fixture
def quiz(course):
    return make_essay_quiz(course)


def mark(client, quiz, attempt, argument=2, spelling=1, comment="Give an <example>."):
    essay = quiz.activity.course.questions.get(name="Essay")
    sent = {"attempt": attempt.pk, "points_0": argument, "points_1": spelling, "comment": comment}
    return client.post(url("essay", quiz, essay), sent, follow=True)


def test_an_attempt_has_no_band_and_trains_nothing_until_its_marks_are_released(as_teacher, as_student, student, quiz):
    attempt, sheet = write_essay(quiz, student), sheet_of(quiz.version_id)
    mark(as_teacher, quiz, attempt)
    page = text_of(as_student.get(url("attempt", attempt)))
    assert "once the teacher has marked it" in page
    assert not any(word in page for word in ("sufficient", "Argument", "example", "Secret"))
    assert Result.objects.values_list("status", "score", "band").get() == ("done", None, "")
    assert "Awaiting marks" in text_of(as_teacher.get(url("report", quiz)))
    assert len(evidence_for(sheet).pilot) == 0

    as_teacher.post(url("release", quiz))
    page = text_of(as_student.get(url("attempt", attempt)))
    assert "excellent Exact score: 4 of 5" in page
    assert "Argument: 2/3Spelling: 1/1 Give an &lt;example&gt;." in page
    assert "Secret" not in page
    assert evidence_for(sheet).pilot.tolist() == [[1, 3]]


def test_a_long_pile_links_to_the_essays_before_and_after(as_teacher, student, classmate, quiz, monkeypatch):
    monkeypatch.setattr("assessment.views.marking.PAGE_SIZE", 1)
    first, second = write_essay(quiz, student), write_essay(quiz, classmate)
    address = url("essay", quiz, quiz.activity.course.questions.get(name="Essay"))
    start, end = as_teacher.get(address).text, as_teacher.get(address, {"attempt": second.pk}).text
    assert f'{second.pk}">Later' in start and ">Earlier<" not in start
    assert f'{first.pk}">Earlier' in end and ">Later<" not in end


def test_the_queue_leads_through_unmarked_essays_and_releases_only_the_marked(as_teacher, student, classmate, quiz):
    first, second = write_essay(quiz, student, essay="First <b>essay"), write_essay(quiz, classmate, essay="Second one")
    assert "2 of 2 still to mark" in text_of(as_teacher.get(url("marking", quiz)))
    refused = text_of(mark(as_teacher, quiz, first, argument=4))
    assert "less than or equal to 3" in refused
    assert "First &lt;b&gt;essay" in refused
    assert "Second one" in text_of(mark(as_teacher, quiz, first))
    assert "1 student can now see" in text_of(as_teacher.post(url("release", quiz), follow=True))
    assert dict(Attempt.objects.values_list("pk", "score")) == {first.pk: 4, second.pk: None}


def test_comments_reach_the_student_while_the_keys_stay_hidden(as_teacher, as_student, student, course):
    quiz = make_essay_quiz(course, purpose="exam")
    attempt = write_essay(quiz, student, capital="Quito")
    mark(as_teacher, quiz, attempt)
    as_teacher.post(url("release", quiz))
    page = text_of(as_student.get(url("attempt", attempt)))
    assert "Give an" in page
    assert "Lima" not in page


def test_the_home_page_leads_to_essays_until_their_marks_are_released(as_teacher, student, quiz):
    attempt = write_essay(quiz, student)
    assert "1 attempt awaits marks" in as_teacher.get("/").text
    mark(as_teacher, quiz, attempt)
    as_teacher.post(url("release", quiz))
    assert "awaits marks" not in as_teacher.get("/").text


def test_a_blank_essay_needs_no_marking(student, quiz):
    assert write_essay(quiz, student, essay=None).score == 1


@pytest.mark.parametrize(("rewritten", "score"), [("People follow work.", 4), ("Something else.", None)])
def test_a_mark_survives_reopening_only_if_the_essay_does(as_teacher, student, quiz, rewritten, score):
    attempt = write_essay(quiz, student)
    mark(as_teacher, quiz, attempt)
    as_teacher.post(url("reopen", attempt))
    submit(save(attempt, {1: rewritten}))
    as_teacher.post(url("release", quiz))
    assert Attempt.objects.get().score == score


def test_one_click_accepts_a_variant_for_everyone_who_gave_it(as_teacher, course, quiz):
    for number, typed in enumerate(["Lima, Peru", "lima,peru", "Lima, Peru", "Quito", "LIMA"]):
        write_essay(quiz, enrol(course, f"pupil{number}"), capital=typed, essay=None)
    assert "Lima, Peru 3 students Accept Lima, Peru Quito 1 student" in text_of(as_teacher.get(url("marking", quiz)))

    accept = url("accept", quiz, course.questions.get(name="Capital"))
    assert "3 results have changed" in text_of(as_teacher.post(accept, {"variant": "0:Lima, Peru"}, follow=True))
    as_teacher.post(accept, {"variant": "0:Lima, Peru"})
    assert list(Attempt.objects.order_by("learner__name").values_list("score", flat=True)) == [1, 1, 1, 0, 1]
    assert quiz.regrades.count() == 1
    assert write_essay(quiz, enrol(course, "later"), capital="lima, peru", essay=None).score == 1
