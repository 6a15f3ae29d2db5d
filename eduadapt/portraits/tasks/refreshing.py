"""Work out and store a course's portraits."""

from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from eduadapt.courses.models import Course
from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from eduadapt.portraits.facts import Column, FactTable, Value
from eduadapt.portraits.models import ClassPortrait, Portrait
from eduadapt.portraits.queries.facts import enrolled_learners, facts_at
from eduadapt.portraits.services.predicting import request_prediction
from eduadapt.portraits.services.refreshing import DAILY, request_refresh

EARLY_MORNING = time(4)
DIGITS = 4


def refresh_portraits(run: Run) -> None:
    if (course := Course.objects.filter(pk=run.subject).first()) is None:
        return
    table = facts_at(course, timezone.now())
    run.report(0.8)
    stored = ClassPortrait(
        course=course,
        moment=table.moment,
        students=len(table.learners),
        columns=[asdict(column.measure) for column in table.columns],
        figures=[],
    )
    portraits = [_portrait(stored, table, place) for place in range(len(table.learners))]
    with run.publishing():
        ClassPortrait.objects.filter(course=course).delete()
        stored.save()
        # Someone may have been erased or merged meanwhile.
        enrolled = set(enrolled_learners(course))
        Portrait.objects.bulk_create((each for each in portraits if each.learner_id in enrolled), 500)
        request_prediction(course)
        if not course.has_ended:
            _request_tomorrow(course)


def refresh_daily(run: Run) -> None:
    """Homework falls due and days pass with no new result. The subject names the day, so running early does nothing."""
    course_id, day = run.subject.split()
    course = Course.objects.filter(pk=course_id).first()
    if course and _today(course) >= date.fromisoformat(day):
        request_refresh(course)


def _request_tomorrow(course: Course) -> None:
    morning = datetime.combine(_today(course) + timedelta(days=1), EARLY_MORNING, ZoneInfo(course.time_zone))
    request_job(DAILY, f"{course.pk} {morning.date()}", delay=(morning - timezone.now()).total_seconds())


def _today(course: Course) -> date:
    return timezone.localdate(timezone=ZoneInfo(course.time_zone))


def _portrait(stored: ClassPortrait, table: FactTable, place: int) -> Portrait:
    return Portrait(
        whole_class=stored,
        learner_id=table.learners[place],
        cells=[_short(column.values[place]) for column in table.columns],
        out_of=[_short(column.out_of[place]) if column.out_of else None for column in table.columns],
        estimated=[at for at, column in enumerate(table.columns) if column.estimated and column.estimated[place]],
        known_at=[_seconds(column, place) for column in table.columns],
    )


def _short(value: Value | None) -> Value | None:
    return round(value, DIGITS) if isinstance(value, float) else value


def _seconds(column: Column, place: int) -> int | None:
    known_at = column.known_at[place] if column.known_at else None
    return int(known_at.timestamp()) if known_at else None
