"""Every student against every scored activity, read straight from the results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Avg, Case, Count, Exists, F, Min, OuterRef, Q, QuerySet, TextField, When
from django.db.models.functions import Cast, Coalesce, Round

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Group, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.students import students_of
from eduadapt.courses.queries.work import FINISHED, UNSETTLED, Work

# Making a UUID for each of thousands of results would cost more than all the rest, so ids are matched as text.
LEARNER_AS_TEXT = Cast("learner", TextField())


class Student(NamedTuple):
    enrolment_id: UUID
    learner: str
    name: str
    number: str | None
    group_id: int | None
    group: str | None


class Mark(NamedTuple):
    """How one piece of work stands. Only finished work has more than its state."""

    state: str
    score: float | None = None
    out_of: float | None = None
    band: str = ""
    band_number: int | None = None
    is_exact: bool = True
    confidence: float | None = None


@dataclass(frozen=True)
class Gradebook:
    students: list[Student]
    activities: list[Activity]
    marks: list[tuple[Mark | None, ...]]  # students × activities; None where it was not given to them


def listed_students(course: Course, *, group: Group | None = None, search: str = "") -> QuerySet[Enrolment]:
    students = students_of(course, search).filter(status=Enrolment.Status.ACTIVE)
    return students.filter(group=group) if group else students


def gradebook_of(course: Course, enrolments: QuerySet[Enrolment], *, with_estimates: bool = False) -> Gradebook:
    """An estimate has no score, and so no part in a mean, unless that is asked for."""
    fields = ("pk", LEARNER_AS_TEXT, "learner__name", "number", "group", "group__name")
    students = list(map(Student._make, enrolments.values_list(*fields)))
    activities, theirs = _scored_activities(course), Q(learner__in=enrolments.values("learner"))
    assignments: dict[UUID, list[Assignment]] = defaultdict(list)
    for assignment in Assignment.objects.filter(Q(learner=None) | theirs, activity__in=activities):
        assignments[assignment.activity_id].append(assignment)
    latest = _latest(Result.objects.filter(theirs, activity__in=activities), with_estimates) if activities else {}
    columns = [_column(each, assignments[each.pk], latest.get(each.pk, {}), students) for each in activities]
    return Gradebook(students, activities, list(zip(*columns, strict=True)) or [()] * len(students))


def _latest(results: QuerySet[Result], with_estimates: bool) -> dict[UUID, dict[str, tuple[Any, ...]]]:
    """The fields of a `Mark`, by activity and learner."""
    score = F("score") if with_estimates else Case(When(is_exact=True, then="score"))
    fields = ("status", score, "out_of", "band", "band_number", "is_exact", Round("confidence", 2))
    rows = results.values_list(Cast("activity", TextField()), LEARNER_AS_TEXT, *fields)
    # The ORM's conversions would double the cost, and these are all plain text and numbers.
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by("activity_id", "learner_id", "known_at", "pk").query.sql_with_params())
        by_activity = groupby(cursor.fetchall(), itemgetter(0))
    return {UUID(activity): {row[1]: row[2:] for row in own} for activity, own in by_activity}


def _scored_activities(course: Course) -> list[Activity]:
    """By due date or, without one, by when they were made. A draft is among them once it holds a student's result."""
    kinds = [key for key, kind in registry.activity_kinds.items() if kind.is_scored]
    has_results = Exists(Result.objects.filter(activity=OuterRef("pk")))
    activities = course.activities.filter(kind__in=kinds).alias(
        given=Count("assignments"), due_at=Coalesce(Min("assignments__due_at"), "created_at")
    )
    return list(activities.filter(Q(given__gt=0) | has_results).order_by("due_at", "created_at"))


def _column(
    activity: Activity, assignments: list[Assignment], results: dict[str, tuple[Any, ...]], students: list[Student]
) -> list[Mark | None]:
    audience = Audience(assignments)
    by_name = any(each.learner_id for each in assignments)

    # A class has few different marks, so each is made once.
    settled: dict[tuple[Any, ...] | None, Mark] = {
        result: Mark._make(result) if result[0] in FINISHED else Mark(result[0])
        for result in set(results.values())
        if result[0] not in UNSETTLED
    }

    @cache
    def unsettled(status: str, group_id: int | None, learner: str | None) -> Mark | None:
        assignment = audience.assignment_of(UUID(learner) if learner else None, group_id)
        return Mark(Work(activity, assignment, Result(status=status)).state) if assignment else None

    return [
        settled.get(result := results.get(each.learner))
        or unsettled(result[0] if result else Result.Status.REOPENED, each.group_id, each.learner if by_name else None)
        for each in students
    ]


def mean_percent(marks: Iterable[Mark | None]) -> float | None:
    """Each scored piece of work counts the same. One without a score is left out, and is never zero."""
    shares = [mark.score / mark.out_of for mark in marks if mark and mark.score is not None and mark.out_of]
    return 100 * sum(shares) / len(shares) if shares else None


def class_means(enrolments: QuerySet[Enrolment], activities: Sequence[Activity]) -> list[float | None]:
    """Each activity's `mean_percent`, worked out by the database for more students than a page holds."""
    later = Q(known_at__gt=OuterRef("known_at")) | Q(known_at=OuterRef("known_at"), pk__gt=OuterRef("pk"))
    superseded = Exists(Result.objects.filter(later, activity=OuterRef("activity"), learner=OuterRef("learner")))
    marked = Result.objects.filter(
        ~superseded,
        activity__in=activities,
        learner__in=enrolments.values("learner"),
        status__in=FINISHED,
        is_exact=True,
        out_of__gt=0,
    )
    means = dict(marked.values_list("activity").annotate(mean=Avg(100 * F("score") / F("out_of"))))
    return [means.get(activity.pk) for activity in activities]
