from datetime import time

from django.urls import reverse
from django.utils import timezone

from eduadapt.courses.services.assigning import assign
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.jobs.services import request_job
from eduadapt.portraits import facts
from eduadapt.portraits.models import Note
from eduadapt.portraits.queries.portraits import stored_table
from eduadapt.portraits.services.refreshing import DAILY, REFRESH, keep_fresh
from sequences.models import Trait, TraitValue
from tests.portraits import add_students, dated_quiz, days_ago, refreshed, values_of
from tests.quizzes import make_quiz, sit, text_of


def for_teacher(client, teacher, student, query=""):
    client.force_login(teacher)
    return client.get(reverse("portraits:student", args=[student.learner.enrolments.get().pk]) + query)


def for_student(client, course, student, query=""):
    client.force_login(student)
    return client.get(reverse("portraits:own", args=[course.pk]) + query)


def test_a_teacher_sees_a_student_against_the_class_and_exports_it(client, course, teacher, student):
    others = add_students(course, 6)
    for week, score in enumerate((60, 20)):
        scores = dict.fromkeys(others, 72) | {student.learner: score}
        dated_quiz(course, scores, days_ago(20 - 7 * week), title=f"=Week <b>{week}", is_homework=True)
    assert "Waiting to start" in text_of(for_teacher(client, teacher, student))
    run_waiting_jobs()

    page = for_teacher(client, teacher, student)
    assert "Behind most of the class" in text_of(page)
    assert "Mean score: 40%" in text_of(page)
    assert "Class median" in text_of(page)
    assert b"line-chart" in page.content
    assert b"<b>0" not in page.content
    assert (
        "Overall,Mean score,40%,,median 72%" in for_teacher(client, teacher, student, "?download=csv").content.decode()
    )


def test_a_student_sees_nothing_that_is_kept_from_them(client, course, teacher, student):
    dated_quiz(course, {student.learner: 80}, days_ago(3), title="Open")
    withdrawn = dated_quiz(course, {student.learner: 20}, days_ago(2), title="Secret draft")
    sit(make_quiz(course, 2, purpose="exam"), student, knows=lambda index: index == 0)
    TraitValue.objects.create(
        trait=Trait.objects.create(course=course, name="Support"), learner=student.learner, level="Secret need"
    )
    Note.objects.create(enrolment=student.learner.enrolments.get(), text="Secret note")
    refreshed(course)
    assign(withdrawn.activity, [])
    run_waiting_jobs()

    teachers = text_of(for_teacher(client, teacher, student))
    assert all(each in teachers for each in ("Secret draft", "Secret need", "Secret note", "Mean score 50%", "Odd"))
    for own in (
        text_of(for_student(client, course, student)),
        for_student(client, course, student, "?download=csv").text,
    ):
        assert "65%" in own
        assert not any(each in own for each in ("Secret", "Odd", "lowest band", "Change in scores"))


def test_a_student_sees_only_a_rounded_median_of_five_others(client, course, student):
    others = add_students(course, 5)
    dated_quiz(course, dict.fromkeys(others[:4], 33) | {student.learner: 90}, days_ago(3), title="Few")
    dated_quiz(course, dict.fromkeys(others, 62) | {student.learner: 90}, days_ago(2), title="Enough")
    refreshed(course)
    rows = for_student(client, course, student, "?download=csv").text
    assert "Few,90%,,," in rows
    assert "Enough,90%,,median 60%," in rows
    assert "have this" not in rows


def test_results_ask_for_a_later_refresh_which_a_page_brings_forward(course, student):
    sit(make_quiz(course, 2), student)
    assert Job.objects.get(kind=REFRESH).start_at > timezone.now()
    assert keep_fresh(course).start_at <= timezone.now()
    run_waiting_jobs()
    assert values_of(stored_table(course), facts.MEAN_SCORE) == {student.learner.pk: 1}
    assert keep_fresh(course) is None

    course.enrolments.update(status="withdrawn")
    assert stored_table(course).learners == []
    assert keep_fresh(course).is_pending


def test_portraits_are_refreshed_once_each_morning_until_the_term_ends(course, student, monkeypatch):
    def is_refreshed():
        before = stored_table(course).moment
        request_job(DAILY, "")
        run_waiting_jobs()
        return stored_table(course).moment > before

    monkeypatch.setattr("eduadapt.portraits.tasks.refreshing.EARLY_MORNING", time(0))
    refreshed(course)
    course.portraits.update(moment=days_ago(1))
    assert [is_refreshed(), is_refreshed()] == [True, False]
    course.portraits.update(moment=days_ago(1))
    course.ends_on = days_ago(2).date()
    course.save()
    assert not is_refreshed()
