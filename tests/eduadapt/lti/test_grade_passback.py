import socket
from datetime import timedelta
from uuid import uuid4

import pytest
from django.urls import reverse
from django.utils import timezone

from eduadapt.courses.models import Assignment, Result
from eduadapt.courses.services import students
from eduadapt.courses.services.assigning import assign
from eduadapt.courses.services.deleting import delete_activity, restore
from eduadapt.jobs.models import Job
from eduadapt.lti import client as platform_client
from eduadapt.lti.claims import ACTIVITY
from eduadapt.lti.models import Column
from eduadapt.lti.queries.grades import score_of
from eduadapt.lti.services.grades import SEND, request_grades
from eduadapt.lti.services.links import SYNC
from eduadapt.lti.tasks import grades
from tests.lti import add_work, launch, run_once, words
from tests.quizzes import make_quiz, sit


@pytest.fixture
def quiz(platform, link):
    quiz = make_quiz(link.course, 2)
    add_work(platform, quiz.activity)
    for name in ("ana", "ben"):
        platform.add(name)
    launch(platform, "ana", 0)
    launch(platform, "ben", 0)
    return quiz


def record(quiz, name, score=None, **fields):
    learner = quiz.activity.course.enrolments.get(learner__name=name).learner
    Result.objects.create(activity=quiz.activity, learner=learner, score=score, out_of=2, **fields)
    request_grades(quiz.activity, {learner.pk})


def arrived(platform):
    platform.scores = []
    run_once(SEND)
    return {each["userId"]: each.get("scoreGiven") for each in platform.scores}


def page(client, link):
    return words(client.get(reverse("lti:course", args=[link.course_id])))


def change(client, **data):
    client.post(reverse("lti:change_column", args=[Column.objects.get().pk]), data)


@pytest.mark.parametrize(
    ("status", "score", "progress", "given"),
    [
        ("done", 0, "FullyGraded", 0),
        ("done", -1, "FullyGraded", 0),
        ("late", 1.5, "FullyGraded", 1.5),
        ("done", None, "PendingManual", None),
        ("missing", None, None, None),
        ("excused", None, None, None),
        ("reopened", None, None, None),
    ],
)
def test_only_a_mark_becomes_a_number(status, score, progress, given):
    told = (
        score_of([Result(score=2, out_of=2), Result(status=status, score=score, out_of=2)], with_estimates=False) or {}
    )
    assert (told.get("gradingProgress"), told.get("scoreGiven")) == (progress, given)


def test_a_grade_goes_once_and_follows_a_regrade_and_a_reopening(platform, link, quiz):
    sit(quiz, link.course.enrolments.get(learner__name="Ana").learner.user, knows=lambda index: index == 0)
    record(quiz, "Ben", status="excused")
    assert arrived(platform) == {"ana": 1}
    [first] = platform.scores
    assert (first["scoreMaximum"], first[grades.CANVAS]) == (2, {"new_submission": True})
    record(quiz, "Ben", status="missing")
    assert arrived(platform) == {}
    record(quiz, "Ana", 2)
    assert arrived(platform) == {"ana": 2}
    [second] = platform.scores
    assert (second["submission"], second[grades.CANVAS]) == (first["submission"], {"new_submission": False})
    assert second["timestamp"] > first["timestamp"]
    record(quiz, "Ana", status="reopened")
    assert arrived(platform) == {"ana": None}


def test_an_estimate_goes_only_by_the_teacher_s_choice(platform, link, quiz, client):
    record(quiz, "Ana", 1.234, is_exact=False)
    assert arrived(platform) == {"ana": None}
    assert "1 estimate is held back" in page(client, link)
    change(client, sends="estimates")
    assert arrived(platform) == {"ana": 1.23}
    assert "estimate" in platform.scores[0]["comment"]
    change(client, sends="exact")
    assert arrived(platform) == {"ana": None}
    change(client, sends="nothing")
    record(quiz, "Ana", 2)
    assert arrived(platform) == {}


def test_grades_outlast_a_long_outage(platform, link, quiz, client):
    platform.trouble = lambda path, body: (503, {})
    record(quiz, "Ana", 1)
    for failing, wait in ((0, 60), (600, 600), (9 * 86400, 3600), (10 * 86400, 3600), (11 * 86400, 3600)):
        Column.objects.update(failing_since=timezone.now() - timedelta(seconds=failing))
        assert arrived(platform) == {}
        waiting = Job.objects.get(kind=SEND, state="waiting")
        assert (waiting.start_at - timezone.now()).total_seconds() == pytest.approx(wait, abs=30)
    assert "Some grades have not reached Campus" in words(client.get("/"))
    assert "out of order (error 503)" in page(client, link)
    platform.trouble = lambda path, body: None
    record(quiz, "Ana", 2)
    assert arrived(platform) == {"ana": 2}
    assert "have not reached" not in words(client.get("/"))


def test_one_failing_grade_holds_up_no_other_and_can_be_tried_again(platform, link, quiz, client):
    record(quiz, "Ana", 1)
    record(quiz, "Ben", 2)
    platform.trouble = lambda path, body: '"ana"' in body and (302, {})
    assert arrived(platform) | arrived(platform) == {"ben": 2}
    refusal = {"errors": {"message": "This assignment is still unpublished"}}
    platform.trouble = lambda path, body: '"ana"' in body and (422, refusal)
    assert arrived(platform) == {}
    assert "refused: This assignment is still unpublishedNot sent: Ana" in page(client, link)
    assert not Job.objects.filter(kind=SEND, state="waiting").exists()
    platform.trouble = lambda path, body: None
    change(client)
    assert arrived(platform) == {"ana": 1}
    assert "2 grades have arrived" in page(client, link)


def test_a_silent_platform_is_not_waited_for(platform, link, quiz, client, monkeypatch):
    record(quiz, "Ana", 1)
    monkeypatch.setattr(platform_client, "TIMEOUT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        Column.objects.update(url=f"http://127.0.0.1:{silent.getsockname()[1]}/column")
        assert arrived(platform) == {}
    assert "could not be reached" in page(client, link)


def test_drafts_and_deleted_quizzes_send_nothing_until_they_are_back(platform, link, quiz):
    assign(quiz.activity, [])
    record(quiz, "Ana", 1)
    assert arrived(platform) == {}
    assign(quiz.activity, [Assignment()])
    holder = delete_activity(link.linked_by, quiz.activity)
    assert arrived(platform) == {}
    restore(link.linked_by, holder)
    assert arrived(platform) == {"ana": 1}


def test_a_column_is_found_when_nobody_has_used_its_link(platform, link, monkeypatch):
    quiz = make_quiz(link.course, 2)
    add_work(platform, quiz.activity)
    for name in ("ana", "ben"):
        platform.add(name)
    run_once(SYNC)
    record(quiz, "Ana", 1)
    record(quiz, "Ben", 2)
    monkeypatch.setattr(grades, "SECONDS_PER_RUN", 0)
    runs = [arrived(platform) for _ in range(3)]
    assert ([len(each) for each in runs], runs[1] | runs[2]) == ([0, 1, 1], {"ana": 1, "ben": 2})


def test_a_withdrawn_student_s_grade_waits_until_they_are_back(platform, link, quiz):
    ana = link.course.enrolments.filter(learner__name="Ana")
    students.withdraw(link.linked_by, link.course, list(ana.all()))
    record(quiz, "Ana", 1)
    assert arrived(platform) == {}
    students.readmit(link.linked_by, link.course, list(ana.all()))
    assert arrived(platform) == {"ana": 1}


def test_a_link_that_is_pointed_at_other_work_keeps_no_mark_of_the_old(platform, link, quiz):
    record(quiz, "Ana", 1)
    assert arrived(platform) == {"ana": 1}
    other = make_quiz(link.course, 2, title="Other")
    add_work(platform, other.activity)
    platform.items = platform.items[1:]
    launch(platform, "ben", 0)
    record(other, "Ben", 2)
    assert arrived(platform) == {"ana": None, "ben": 2}
    assert Column.objects.get().activity == other.activity

    platform.items[0]["custom"] = {ACTIVITY: str(uuid4())}
    launch(platform, "ben", 0)
    record(other, "Ben", 1)
    assert arrived(platform) == {}
