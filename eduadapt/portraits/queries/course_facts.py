"""The facts that a course's own records give, and the measure to which every app adds."""

from collections.abc import Iterator
from datetime import UTC, datetime, time
from statistics import median_low
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Min
from django.utils.translation import gettext as _

from eduadapt.courses.models import Course, Enrolment, Result
from eduadapt.courses.queries.work import FINISHED
from eduadapt.portraits.facts import DAYS_INACTIVE, GROUP, Facts, Kind, Measure

ALWAYS = datetime(2000, 1, 1, tzinfo=UTC)


def course_facts(course: Course, moment: datetime) -> Iterator[Facts]:
    groups = dict(course.enrolments.exclude(group=None).values_list("learner", "group__name"))
    levels = tuple(course.groups.values_list("name", flat=True))
    measure = Measure(GROUP, _("Group"), _("About them"), Kind.CATEGORY, levels)
    # A change of group is not dated.
    yield Facts(measure, str(course.pk), list(groups), list(groups.values()), [ALWAYS] * len(groups))

    # Someone who could have worked and never has is idle from the day when they could start.
    if course.activities.filter(assignments__isnull=False).exists():
        start = datetime.combine(course.starts_on, time(), ZoneInfo(course.time_zone)) if course.starts_on else ALWAYS
        joined = dict(course.enrolments.exclude(learner__user=None).values_list("learner", "created_at"))
        since = [max(start, each) for each in joined.values()]
        yield Facts(days_inactive(), str(course.pk), list(joined), [0] * len(joined), since)


def late_joiners(course: Course) -> dict[UUID, datetime]:
    """When each student joined who did so a day or more after most of the class."""
    enrolled = dict(course.enrolments.filter(status=Enrolment.Status.ACTIVE).values_list("learner", "created_at"))
    usual = median_low(enrolled.values() or [ALWAYS])
    late = {learner: at for learner, at in enrolled.items() if (at - usual).days > 0}
    # Without an account nobody catches up, so work that was due earlier was imported, and they were there all along.
    imported = Result.objects.filter(activity__course=course, learner__user=None, status__in=FINISHED)
    due = imported.values_list("learner").annotate(Min("activity__assignments__due_at")) if late else ()
    there = {learner for learner, due_at in due if due_at and due_at < late.get(learner, due_at)}
    return {learner: at for learner, at in late.items() if learner not in there}


def days_inactive() -> Measure:
    """Any app gives it the value 1 whenever a student does some work."""
    return Measure(DAYS_INACTIVE, _("Days since last active"), _("Habits"), Kind.DAYS, more_is_better=False)
