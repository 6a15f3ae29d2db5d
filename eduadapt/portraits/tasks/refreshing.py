"""Work out and store a course's portraits."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import F
from django.utils import timezone

from eduadapt.courses.models import Course
from eduadapt.jobs.running import Run
from eduadapt.portraits.combining import table_of
from eduadapt.portraits.facts import Column, Facts, FactTable, Value
from eduadapt.portraits.figures import figures_for_students, figures_for_teachers
from eduadapt.portraits.models import ClassPortrait, PastPortrait, Portrait
from eduadapt.portraits.queries.facts import all_facts, enrolled_learners, facts_at
from eduadapt.portraits.services.predicting import request_prediction
from eduadapt.portraits.services.refreshing import request_refresh
from eduadapt.portraits.tasks.surveying import store_signs, survey

EARLY_MORNING = time(4)
DIGITS = 4


def refresh_portraits(run: Run) -> None:
    if (course := Course.objects.filter(pk=run.subject).first()) is None:
        return
    moment = timezone.now()
    facts = list(all_facts(course, moment))
    run.report(0.5)
    table = table_of(enrolled_learners(course), facts, moment)
    run.report(0.8)
    shown = _for_students(table, facts)
    classes = [_whole_class(course, table, for_students=False), _whole_class(course, shown, for_students=True)]
    portraits = [*_portraits(classes[0], table), *_portraits(classes[1], shown)]
    signs = survey(course, table, facts)
    with run.publishing():
        course.portraits.all().delete()
        ClassPortrait.objects.bulk_create(classes)
        # Someone may have been erased or merged meanwhile.
        enrolled = set(enrolled_learners(course))
        Portrait.objects.bulk_create((each for each in portraits if each.learner_id in enrolled), 500)
        store_signs(course, signs)
        request_prediction(course)


def refresh_daily(run: Run) -> None:
    """Homework falls due and days pass with no new result. This runs hourly, to meet each time zone's morning."""
    for course in Course.objects.filter(portraits__is_for_students=False).annotate(made_at=F("portraits__moment")):
        now = timezone.localtime(timezone=ZoneInfo(course.time_zone))
        morning = datetime.combine(now.date(), EARLY_MORNING, now.tzinfo)
        if course.made_at < morning <= now and not course.has_ended:
            request_refresh(course)


def recall_portrait(run: Run) -> None:
    course_id, written = run.subject.split()
    if (course := Course.objects.filter(pk=course_id).first()) is None:
        return
    table = facts_at(course, datetime.fromisoformat(written))
    columns = [vars(column) | {"measure": asdict(column.measure), "known_at": None} for column in table.columns]
    with run.publishing():
        PastPortrait.objects.filter(made_at__lt=timezone.now() - timedelta(days=1)).delete()
        PastPortrait.objects.create(course=course, moment=table.moment, columns=columns)


def _for_students(table: FactTable, facts: list[Facts]) -> FactTable:
    """A measure to which something withheld has added, as a draft does to a mean, is worked out again without it."""
    touched = {each.measure.key for each in facts if each.is_withheld or not each.measure.is_shown_to_students}
    left = (each for each in facts if each.measure.is_shown_to_students and not each.is_withheld)
    again = table_of(table.learners, (each for each in left if each.measure.key in touched), table.moment)
    columns = (again.column(each.measure.key) if each.measure.key in touched else each for each in table.columns)
    return replace(table, columns=[column for column in columns if column])


def _whole_class(course: Course, table: FactTable, *, for_students: bool) -> ClassPortrait:
    return ClassPortrait(
        course=course,
        is_for_students=for_students,
        moment=table.moment,
        students=len(table.learners),
        columns=[asdict(column.measure) for column in table.columns],
        figures=list(map(figures_for_students if for_students else figures_for_teachers, table.columns)),
    )


def _portraits(whole_class: ClassPortrait, table: FactTable) -> Iterator[Portrait]:
    columns = table.columns
    for place, learner in enumerate(table.learners):
        yield Portrait(
            whole_class=whole_class,
            learner_id=learner,
            cells=[_short(column.values[place]) for column in columns],
            out_of=[_short(column.out_of[place]) if column.out_of else None for column in columns],
            estimated=[at for at, column in enumerate(columns) if column.estimated and column.estimated[place]],
            known_at=[_seconds(column, place) for column in columns],
        )


def _short(value: Value | None) -> Value | None:
    return round(value, DIGITS) if isinstance(value, float) else value


def _seconds(column: Column, place: int) -> int | None:
    known_at = column.known_at[place] if column.known_at else None
    return int(known_at.timestamp()) if known_at else None
