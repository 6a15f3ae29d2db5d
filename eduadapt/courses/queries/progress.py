"""How far a class has got with its activities, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, F, Min, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.latest import Hex, latest_results
from eduadapt.courses.queries.work import FINISHED, Work

Status = Result.Status


@dataclass(frozen=True)
class Progress:
    activity: Activity
    given_to: list[tuple[str, datetime | None]]  # who, and when it is due for them; empty for a draft
    expected: int  # leaves out the excused
    finished: int  # includes the late
    late: int
    missing: int
    excused: int

    @property
    def kind(self) -> registry.ActivityKind | None:
        return registry.activity_kinds.get(self.activity.kind)


def progress_of(activities: Iterable[Activity]) -> list[Progress]:
    activities = list(activities)
    assignments: dict[UUID, list[Assignment]] = defaultdict(list)
    given = Assignment.objects.filter(activity__in=activities).select_related("group").order_by("group__name")
    for each in given:
        assignments[each.activity_id].append(each)

    groups: dict[str, dict[str, int | None]] = defaultdict(dict)
    courses = {activity.course_id for activity in activities if activity.pk in assignments}
    enrolled = Enrolment.objects.filter(course__in=courses, status=Enrolment.Status.ACTIVE)
    for course, learner, group in enrolled.values_list(Hex("course"), Hex("learner"), "group"):
        groups[course][learner] = group

    statuses = latest_results(Result.objects.filter(activity__in=list(assignments)), "status")
    return [
        _progress(each, assignments[each.pk], groups[each.course_id.hex], statuses.get(each.pk, {}))
        for each in activities
    ]


def current_work(courses: list[Course]) -> list[Progress]:
    """The few assigned activities that fall due next, were due in the last week, or are the newest with no date."""
    since = timezone.now() - timedelta(weeks=1)
    activities = (
        Activity.objects.filter(Q(assignments__due_at=None) | Q(assignments__due_at__gte=since), course__in=courses)
        .annotate(given=Count("assignments"), due_at=Min("assignments__due_at"))
        .filter(given__gt=0)
        .select_related("course")
        .order_by(F("due_at").asc(nulls_last=True), "-created_at")
    )
    return progress_of(activities[:6]) if courses else []


def _progress(
    activity: Activity, assignments: list[Assignment], groups: dict[str, int | None], statuses: dict[str, str]
) -> Progress:
    """`groups` holds every enrolled student."""
    audience = Audience(assignments)
    named = {each.learner_id.hex: each.learner_id for each in assignments if each.learner_id}
    # A group's students stand together, apart from those who were given the activity by name.
    cohorts = map(named.get, groups, groups.values())
    total: Counter[str] = Counter()
    for (cohort, status), count in Counter(zip(cohorts, map(statuses.get, groups), strict=True)).items():
        whom = (cohort, None) if isinstance(cohort, UUID) else (None, cohort)
        if assignment := audience.assignment_of(*whom):
            total[Work(activity, assignment, Result(status=status) if status else None).state] += count
    return Progress(
        activity,
        _given_to(assignments),
        expected=total.total() - total[Status.EXCUSED],
        finished=sum(total[status] for status in FINISHED),
        late=total[Status.LATE],
        missing=total[Status.MISSING],
        excused=total[Status.EXCUSED],
    )


def _given_to(assignments: list[Assignment]) -> list[tuple[str, datetime | None]]:
    names: dict[datetime | None, list[str]] = defaultdict(list)
    for each in assignments:
        if each.learner_id is None:
            names[each.due_at].append(each.group.name if each.group else _("Whole course"))
    for due_at, count in Counter(each.due_at for each in assignments if each.learner_id).items():
        names[due_at].append(ngettext("%(count)d student", "%(count)d students", count) % {"count": count})
    return [(", ".join(names[due_at]), due_at) for due_at in sorted(names, key=lambda due: (due is None, due))]
