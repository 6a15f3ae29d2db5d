"""How far a class has got with its activities, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Case, Count, Exists, F, Min, OuterRef, Q, Subquery, UUIDField, When
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.work import FINISHED, UNSETTLED

Status = Result.Status
# A group's students stand together, apart from those who were given the activity by name.
Cohort = tuple[UUID | None, int | None]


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
    enrolled = Enrolment.objects.filter(status=Enrolment.Status.ACTIVE)

    sizes: dict[UUID, Counter[Cohort]] = defaultdict(Counter)
    in_courses = enrolled.filter(course__in={activity.course_id for activity in activities})
    for course, group, size in in_courses.values_list("course", "group").annotate(Count("pk")):
        sizes[course][None, group] = size
    cohorts = {activity.pk: sizes[activity.course_id].copy() for activity in activities}

    assignments: dict[UUID, list[Assignment]] = defaultdict(list)
    place = enrolled.filter(learner=OuterRef("learner"), course=OuterRef("activity__course"))
    given = Assignment.objects.filter(activity__in=activities).select_related("group").order_by("group__name")
    for each in given.annotate(is_enrolled=Exists(place), in_group=Subquery(place.values("group"))):
        assignments[each.activity_id].append(each)
        if each.is_enrolled:
            cohorts[each.activity_id][None, each.in_group] -= 1
            cohorts[each.activity_id][each.learner_id, each.in_group] = 1

    statuses = _latest_statuses([activity for activity in activities if assignments[activity.pk]])
    return [_progress(each, assignments[each.pk], cohorts[each.pk], statuses[each.pk]) for each in activities]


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


def _latest_statuses(activities: list[Activity]) -> dict[UUID, dict[Cohort, Counter[str]]]:
    same = {"activity": OuterRef("activity"), "learner": OuterRef("learner")}
    later = Q(known_at__gt=OuterRef("known_at")) | Q(known_at=OuterRef("known_at"), pk__gt=OuterRef("pk"))
    rows = (
        Result.objects.filter(
            ~Exists(Result.objects.filter(later, **same)),
            activity__in=activities,
            learner__enrolments__course=F("activity__course"),
            learner__enrolments__status=Enrolment.Status.ACTIVE,
        )
        .annotate(
            by_name=Case(When(Exists(Assignment.objects.filter(**same)), then="learner"), output_field=UUIDField())
        )
        .values_list("activity", "by_name", "learner__enrolments__group", "status")
        .annotate(Count("pk"))
    )
    statuses: dict[UUID, dict[Cohort, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for activity, learner, group, status, count in rows:
        statuses[activity][learner, group][status] = count
    return statuses


def _progress(
    activity: Activity, assignments: list[Assignment], cohorts: Counter[Cohort], statuses: dict[Cohort, Counter[str]]
) -> Progress:
    audience, now = Audience(assignments), timezone.now()
    total: Counter[str] = Counter()
    students = 0
    for cohort, size in cohorts.items():
        if assignment := audience.assignment_of(*cohort):
            known = statuses[cohort]
            students += size
            settled = Counter({status: count for status, count in known.items() if status not in UNSETTLED})
            total += settled
            if assignment.due_at is None:
                total[Status.MISSING] += known[Status.MISSING]
            elif assignment.due_at < now:
                total[Status.MISSING] += size - settled.total()
    return Progress(
        activity,
        _given_to(assignments),
        expected=students - total[Status.EXCUSED],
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
