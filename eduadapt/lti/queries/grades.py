"""What a platform's gradebook should hold, set against what it has been told."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from lti_tool.models import LtiMembership

from eduadapt.courses.models import Assignment, Course, Enrolment, Result
from eduadapt.courses.queries.work import FINISHED
from eduadapt.lti.models import Column, CourseLink, Grade
from eduadapt.registry import Notice

Score = dict[str, Any]
# A score with no number empties the cell.
TAKEN_BACK: Score = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}


@dataclass(frozen=True)
class Student:
    learner_id: UUID
    name: str
    sub: str


@dataclass(frozen=True)
class Due:
    student: Student
    score: Score
    tried_at: datetime | None


@dataclass
class Standing:
    column: Column
    is_draft: bool
    due: list[Due] = field(default_factory=list)
    sent: int = 0
    estimates_held: int = 0
    # The students' names, by the platform's reason.
    refusals: dict[str, list[str]] = field(default_factory=dict)


def columns_in_use() -> QuerySet[Column]:
    """A deleted activity has left its course."""
    return Column.objects.filter(activity__course=F("link__course"))


def standings_in(link: CourseLink, **only: Any) -> list[Standing]:
    """A draft's results are hidden from its students, so they stay here."""
    assigned = Exists(Assignment.objects.filter(activity=OuterRef("activity")))
    columns = (
        columns_in_use().filter(link=link, **only).select_related("activity").order_by("-activity__created_at", "pk")
    )
    standings = [Standing(each, is_draft=not each.is_assigned) for each in columns.annotate(is_assigned=assigned)]
    sending = [each for each in standings if not each.is_draft and each.column.sends != Column.Sends.NOTHING]
    students = _students_of(link)
    grades = {
        (each.column_id, each.learner_id): each
        for each in Grade.objects.filter(column__in=[each.column for each in sending])
    }
    histories: dict[tuple[UUID, UUID], list[Result]] = defaultdict(list)
    for result in Result.objects.filter(activity__in=[each.column.activity_id for each in sending]).order_by(
        "known_at", "pk"
    ):
        histories[result.activity_id, result.learner_id].append(result)
    for standing in sending:
        column = standing.column
        for student in students:
            _count(
                standing,
                student,
                histories[column.activity_id, student.learner_id],
                grades.get((column.pk, student.learner_id)),
            )
        # So that one grade which keeps failing holds up no other.
        standing.due.sort(key=lambda each: (each.tried_at is not None, each.tried_at))
    return standings


def _students_of(link: CourseLink) -> list[Student]:
    """Those who are in the course both there and here."""
    learner = "user__auth_user__learner"
    here = {f"{learner}__enrolments__course": link.course_id, f"{learner}__enrolments__status": Enrolment.Status.ACTIVE}
    members = LtiMembership.objects.filter(context=link.context_id, is_learner=True, is_active=True, **here)
    return [Student(*row) for row in members.values_list(learner, f"{learner}__name", "user__sub")]


def _count(standing: Standing, student: Student, history: list[Result], grade: Grade | None) -> None:
    score = score_of(history, with_estimates=standing.column.sends == Column.Sends.ESTIMATES)
    if score is None and grade is None:
        return
    standing.estimates_held += score is not None and "scoreGiven" not in score and history[-1].score is not None
    if grade is None or grade.state == Grade.State.UNSURE or grade.score != (score or TAKEN_BACK):
        standing.due.append(Due(student, score or TAKEN_BACK, grade.tried_at if grade else None))
    elif grade.state == Grade.State.REFUSED:
        standing.refusals.setdefault(grade.problem, []).append(student.name)
    elif "scoreGiven" in grade.score:
        standing.sent += 1


def score_of(history: list[Result], *, with_estimates: bool) -> Score | None:
    """None for missing, excused and reopened work, which has no mark. Late work keeps the mark that it earned."""
    if not history or history[-1].status not in FINISHED:
        return None
    latest = handed_in = history[-1]
    for earlier in reversed(history):
        if earlier.status != latest.status:
            break
        handed_in = earlier
    # Without this time, Canvas would count a grade as late for our delay or a regrade.
    score: Score = {"submission": {"submittedAt": handed_in.known_at.isoformat(timespec="milliseconds")}}
    if latest.score is None or not latest.out_of or not (latest.is_exact or with_estimates):
        return score | {"activityProgress": "Submitted", "gradingProgress": "PendingManual"}
    remarks = [] if latest.is_exact else [_("This is an estimate from part of the questions.")]
    remarks += [_("Handed in late.")] if latest.status == Result.Status.LATE else []
    return score | {
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "scoreGiven": max(0, round(latest.score, 2)),  # LTI has no negative scores
        "scoreMaximum": latest.out_of,
        **({"comment": " ".join(remarks)} if remarks else {}),
    }


def failure_notices(courses: Sequence[Course]) -> Iterator[Notice]:
    refusals = Grade.objects.filter(column=OuterRef("pk"), state=Grade.State.REFUSED)
    failing = columns_in_use().filter(Exists(refusals) | ~Q(problem=""), link=OuterRef("pk"))
    troubled = CourseLink.objects.annotate(has_failing=Exists(failing.exclude(sends=Column.Sends.NOTHING)))
    found = troubled.filter(Q(has_failing=True) | ~Q(roster_problem=""), course__in=courses)
    for course, has_failing, name in found.values_list(
        "course", "has_failing", "context__deployment__registration__name"
    ):
        text = _("Some grades have not reached %(name)s") if has_failing else _("%(name)s's roster could not be read")
        yield Notice(course, text % {"name": name}, reverse("lti:course", args=[course]))
