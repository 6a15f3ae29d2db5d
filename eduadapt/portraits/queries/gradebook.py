"""Every student against every scored activity, read straight from the results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Avg, Count, Exists, F, Min, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Course, Enrolment, Group, Result
from eduadapt.courses.queries.assignments import Audience
from eduadapt.courses.queries.students import students_of
from eduadapt.courses.queries.work import FINISHED, UNSETTLED, Work

PAGE_SIZE = 300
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


def gradebook_of(course: Course, enrolments: QuerySet[Enrolment]) -> Gradebook:
    fields = ("pk", LEARNER_AS_TEXT, "learner__name", "number", "group", "group__name")
    students = list(map(Student._make, enrolments.values_list(*fields)))
    activities = _scored_activities(course)

    assignments: dict[UUID, list[Assignment]] = defaultdict(list)
    given = Assignment.objects.filter(activity__in=activities)
    results = Result.objects.filter(activity__in=activities)
    if len(students) <= PAGE_SIZE:
        learners = [UUID(student.learner) for student in students]
        given, results = given.filter(Q(learner=None) | Q(learner__in=learners)), results.filter(learner__in=learners)
    for assignment in given:
        assignments[assignment.activity_id].append(assignment)

    latest: dict[str, dict[str, tuple[Any, ...]]] = defaultdict(dict)
    told = results.values_list(Cast("activity", TextField()), LEARNER_AS_TEXT, "status", *Mark._fields[1:])
    for row in told.order_by("activity_id", "learner_id", "known_at", "pk"):
        latest[row[0]][row[1]] = row[2:]
    by_activity = {UUID(activity): rows for activity, rows in latest.items()}
    columns = [_column(each, assignments[each.pk], by_activity.get(each.pk, {}), students) for each in activities]
    return Gradebook(students, activities, list(zip(*columns, strict=True)) or [()] * len(students))


def _scored_activities(course: Course) -> list[Activity]:
    """By due date or, without one, by when they were made. A draft is among them once it holds a student's result."""
    kinds = [key for key, kind in registry.activity_kinds.items() if kind.is_scored]
    has_results = Exists(Result.objects.filter(activity=OuterRef("pk")))
    activities = course.activities.filter(kind__in=kinds).annotate(
        due_at=Min("assignments__due_at"), given=Count("assignments")
    )
    return sorted(activities.filter(Q(given__gt=0) | has_results), key=lambda each: each.due_at or each.created_at)


def _column(
    activity: Activity, assignments: list[Assignment], results: dict[str, tuple[Any, ...]], students: list[Student]
) -> list[Mark | None]:
    audience = Audience(assignments)
    is_given_by_name = any(each.learner_id for each in assignments)

    def unsettled(student: Student, status: str) -> Mark | None:
        assignment = audience.assignment_of(UUID(student.learner), student.group_id)
        return assignment and Mark(Work(activity, assignment, Result(status=status)).state)

    # A class has few different marks, so each is made once.
    made: dict[object, Mark | None] = {}
    column = []
    for student in students:
        result = results.get(student.learner)
        status = result[0] if result else Result.Status.REOPENED
        key = (status, student.group_id, is_given_by_name and student.learner) if status in UNSETTLED else result
        if key not in made:
            if status in UNSETTLED:
                made[key] = unsettled(student, status)
            else:
                made[key] = Mark._make(result) if result and status in FINISHED else Mark(status)
        column.append(made[key])
    return column


def mean_percent(marks: Iterable[Mark | None], *, with_estimates: bool = False) -> float | None:
    """Each scored piece of work counts the same. One without a score is left out, and is never zero."""
    shares = [
        mark.score / mark.out_of
        for mark in marks
        if mark and mark.out_of and mark.score is not None and (mark.is_exact or with_estimates)
    ]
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
