"""Set up a course's pass prediction, and ask the worker for it."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from eduadapt.courses.copies import Copying, duplicate
from eduadapt.courses.models import Activity, Course
from eduadapt.jobs.services import request_job
from eduadapt.portraits.models import Forecast, ImportedTable, PassModel, PastPortrait
from eduadapt.portraits.queries.forecasts import PREDICT

OUTCOME_FIELDS = ("quiz_id", "band", "column", "pass_mark", "passing_values", "failing_values")


def request_prediction(course: Course) -> None:
    """Ask for fresh predictions. A course with no outcome chosen needs none."""
    if Forecast.objects.filter(course=course).exists():
        request_job(PREDICT, str(course.pk))


@transaction.atomic
def set_forecast(
    course: Course, *, past_courses: Iterable[Course] = (), histories: Iterable[ImportedTable] = (), **choices: Any
) -> Forecast:
    """`choices` are fields of `Forecast`: `quiz`, `band` and `band_number`, or `column`. The rest have defaults."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    forecast = Forecast(course=course, **choices)
    if before := Forecast.with_deleted.filter(course=course).first():
        forecast.pk = before.pk
        # Chances of another outcome are neither to be shown as this one's nor to be compared with them.
        if any(getattr(before, name) != getattr(forecast, name) for name in OUTCOME_FIELDS):
            PassModel.objects.filter(forecast=before).delete()
    forecast.save()
    forecast.past_courses.set(past_courses)
    forecast.histories.set(histories)
    request_prediction(course)
    return forecast


def copy_forecast(copying: Copying) -> None:
    """The new term predicts the same outcome from the same history, which the course that it came from joins."""
    if original := Forecast.objects.filter(course=copying.source).first():
        forecast = duplicate(original, course=copying.target, quiz=original.quiz and copying.activity(original.quiz))
        forecast.save()
        forecast.past_courses.set([*original.past_courses.all(), copying.source])
        forecast.histories.set(original.histories.all())
        request_prediction(copying.target)


def follow_deletion(course: Course, activities: QuerySet[Activity]) -> None:
    """Predict again wherever this course is part of the history."""
    PastPortrait.objects.filter(course=course).delete()
    learning = Forecast.objects.filter(Q(past_courses=course) | Q(histories__course=course))
    for course_id in sorted(set(learning.values_list("course", flat=True))):
        request_job(PREDICT, str(course_id))
