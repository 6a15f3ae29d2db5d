from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from eduadapt.courses.models import Activity, Assignment, Enrolment, Result
from eduadapt.portraits.views import gradebook as views
from eduadapt.tables import read_table
from tests.cast import enrol


@pytest.fixture
def open_book(client, teacher, course, group):
    """One student in each state of a quiz that is overdue, and a second quiz that only the group has to do."""
    now = timezone.now()
    quiz, coming = (Activity.objects.create(course=course, kind="quiz", title=name) for name in ("One", "<Two>"))
    Assignment.objects.create(activity=quiz, due_at=now - timedelta(days=1))
    Assignment.objects.create(activity=coming, group=group, due_at=now + timedelta(days=1))
    Activity.objects.create(course=course, kind="quiz", title="Draft")
    Assignment.objects.create(activity=Activity.objects.create(course=course, kind="questionnaire", title="Survey"))
    marked = {"out_of": 10, "band": "High", "band_number": 1}
    histories = {
        "<done>": [{"score": 1, **marked}, {"score": 8, **marked}],
        "estimated": [{"score": 3.3, "is_exact": False, "confidence": 0.9, **marked}],
        "excused": [{"score": 2, **marked}, {"status": "excused"}],
        "extended": [{"status": "missing"}],
        "late": [{"score": 0, "status": "late", **marked}],
        "missing": [],
        "unmarked": [{}],
    }
    for name, history in histories.items():
        learner = enrol(course, name, group if name == "<done>" else None).learner
        for fields in history:
            Result.objects.create(activity=quiz, learner=learner, known_at=now, **fields)
        if name == "extended":
            Assignment.objects.create(activity=quiz, learner=learner, due_at=now + timedelta(days=1))
    gone = enrol(course, "withdrawn", status=Enrolment.Status.WITHDRAWN)
    Result.objects.create(activity=quiz, learner=gone.learner, score=10, out_of=10)
    client.force_login(teacher)
    return lambda **query: client.get(reverse("portraits:gradebook", args=[course.pk]), query)


def rows_of(response):
    rows = BeautifulSoup(response.content, "html.parser").select(".gradebook tr")
    return [[cell.get_text(" ", strip=True) for cell in row.select("th, td")] for row in rows]


def test_each_state_is_told_apart_and_only_marks_make_a_mean(open_book):
    assert rows_of(open_book()) == [
        ["Student", "Mean", "One", "<Two>"],
        ["Mean of 7 students", "", "40%", ""],
        ["<Done> 8A", "80%", "High 8 / 10", "To do"],
        ["Estimated", "", "High estimate, 90% sure", "Not assigned"],
        ["Excused", "", "Excused", "Not assigned"],
        ["Extended", "", "To do", "Not assigned"],
        ["Late", "0%", "High 0 / 10 Late", "Not assigned"],
        ["Missing", "", "Missing", "Not assigned"],
        ["Unmarked", "", "Awaiting marks", "Not assigned"],
    ]


def test_the_means_follow_the_filter_but_not_the_page(open_book, group, monkeypatch):
    assert [row[:3] for row in rows_of(open_book(group=group.pk))[1:-1]] == [["Mean of 1 student", "", "80%"]]
    assert [row[0] for row in rows_of(open_book(q="ex"))[2:]] == ["Excused", "Extended"]
    monkeypatch.setattr(views, "PAGE_SIZE", 5)
    assert [row[2] for row in rows_of(open_book(page=2))[1:]] == ["40%", "Missing", "Awaiting marks"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_estimate_leaves_as_a_grade_only_by_choice(open_book, format):
    def exported(**query):
        table = read_table(open_book(download=format, **query).content, "gradebook")
        return {row.cells[0]: row.cells[3:8] for row in table.rows}

    plain = exported()
    assert plain["Estimated"] == ["", "", "10", "", "Done; estimate"]
    assert plain["Late"] == ["0", "0", "10", "High", "Late"]
    assert plain["Missing"] == ["", "", "", "", "Missing"]
    assert exported(estimates="on")["Estimated"] == ["33", "3.3", "10", "High", "Done; estimate"]


def test_more_students_and_quizzes_cost_no_more_queries(open_book, course, django_assert_num_queries):
    with CaptureQueriesContext(connection) as few:
        open_book()
    queries = len(few)
    for number in range(3):
        quiz = Activity.objects.create(course=course, kind="quiz", title=f"Q{number}")
        Result.objects.create(activity=quiz, learner=enrol(course, f"new{number}").learner, score=1, out_of=2)
    with django_assert_num_queries(queries):
        assert len(rows_of(open_book())[-1]) == 7
