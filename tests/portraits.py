"""Courses with dated quiz results, made quickly."""

from datetime import timedelta

from django.utils import timezone

from assessment.services.quizzes import create_quiz
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Assignment, Enrolment, Result
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.portraits.queries.portraits import stored_table
from eduadapt.portraits.services.refreshing import request_refresh

BANDS = ["not sufficient", "sufficient", "excellent"]


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def add_students(course, count, group=None, name="Pupil"):
    """Return the learners of so many new students without accounts."""
    learners = Learner.objects.bulk_create(Learner(name=f"{name} {number}") for number in range(count))
    Enrolment.objects.bulk_create(Enrolment(course=course, learner=each, group=group) for each in learners)
    return learners


def dated_quiz(course, scores, when, *, title="Quiz", lineage=None, due_at=None, assigned=True, **options):
    """A quiz without questions, whose results became known `when`. `scores` gives each learner's, out of 100.

    Bands start at 50 and 80. `options` are fields of the quiz, such as `is_homework`.
    """
    quiz = create_quiz(course, title=title, **options)
    if lineage:
        quiz.activity.lineage = lineage
        quiz.activity.save()
    if assigned:
        Assignment.objects.create(activity=quiz.activity, due_at=due_at)
    add_results(quiz, scores, when)
    return quiz


def add_results(quiz, scores, when, **fields):
    bands = {learner: int(score >= 50) + int(score >= 80) for learner, score in scores.items()}
    told = {"activity": quiz.activity, "out_of": 100, "known_at": when, **fields}
    Result.objects.bulk_create(
        Result(learner=learner, score=scores[learner], band=BANDS[band], band_number=band, **told)
        for learner, band in bands.items()
    )


def refreshed(course):
    """Run the worker's refresh, and return the table that pages read."""
    request_refresh(course)
    run_waiting_jobs()
    return stored_table(course)


def values_of(table, key):
    """One measure by learner id, without those for whom it is not known."""
    column = table.column(key)
    pairs = zip(table.learners, column.values, strict=True) if column else ()
    return {learner: value for learner, value in pairs if value is not None}
