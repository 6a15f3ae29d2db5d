"""Keep track of a platform's gradebook columns, and ask the worker to fill them."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Activity
from eduadapt.jobs.services import request_job
from eduadapt.lti.models import Column, CourseLink, Grade

SEND = "lti.grades"
# A class hands in together, and one run serves many.
SECONDS_AFTER_RESULTS = 3


def is_scored(activity: Activity) -> bool:
    return registry.activity_kinds[activity.kind].is_scored


@transaction.atomic
def note_column(link: CourseLink, activity: Activity | None, url: str = "") -> None:
    """With no address, the teacher has only just chosen the activity, and the platform is yet to make its column."""
    CourseLink.objects.select_for_update(no_key=True).get(pk=link.pk)
    if activity is None or not is_scored(activity):
        link.columns.filter(url=url).exclude(url="").delete()
        return
    if link.columns.filter(activity=activity, url=url).exists():
        return
    awaited = link.columns.filter(activity=activity, url="").first()
    # The platform's link may have been pointed here from other work, whose marks the column must then take back.
    column = (url and link.columns.filter(url=url).first()) or awaited or Column(link=link)
    if awaited and awaited != column:
        awaited.delete()
    if column.url:
        column.sends = awaited.sends if awaited else Column.Sends.EXACT
    column.activity, column.url = activity, url
    column.save()
    request_job(SEND, str(column.pk), delay=SECONDS_AFTER_RESULTS)


@transaction.atomic
def choose_what_is_sent(teacher: User, column: Column, sends: str) -> None:
    if sends != column.sends:
        Column.objects.filter(pk=column.pk).update(sends=sends, problem="", failing_since=None)
        detail = f"Grades of {column}: {column.sends} → {sends}"
        audit.record(teacher, audit.Action.SETTING_CHANGED, [None], detail, course=column.link.course)
        request_job(SEND, str(column.pk))


@transaction.atomic
def try_again(columns: QuerySet[Column], *, delay: float = 0) -> None:
    Grade.objects.filter(column__in=columns, state=Grade.State.REFUSED).update(state=Grade.State.UNSURE)
    _request(columns, delay)


def request_grades(activity: Activity, learner_ids: set[UUID]) -> None:
    if is_scored(activity):
        _request(Column.objects.filter(activity=activity), SECONDS_AFTER_RESULTS)


def request_course_grades(course_id: UUID) -> None:
    _request(Column.objects.filter(link__course=course_id), SECONDS_AFTER_RESULTS)


def _request(columns: QuerySet[Column], delay: float) -> None:
    for column_id in columns.exclude(sends=Column.Sends.NOTHING).order_by("pk").values_list("pk", flat=True):
        request_job(SEND, str(column_id), delay=delay)
