"""Where a student stands with each piece of work."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from eduadapt.courses.models import Activity, Assignment, Enrolment, Result
from eduadapt.courses.queries.assignments import Audience

Status = Result.Status
FINISHED = (Status.DONE, Status.LATE)
# For these the due date decides, if there is one, so that more time makes missing work open again.
UNSETTLED = (Status.MISSING, Status.REOPENED)
TO_DO = "to do"


@dataclass(frozen=True)
class Work:
    activity: Activity
    assignment: Assignment | None  # None for a result that outlived its assignment, as after a change of group
    result: Result | None  # the latest

    @property
    def due_at(self) -> datetime | None:
        return self.assignment.due_at if self.assignment else None

    @property
    def state(self) -> str:
        """Done, late, missing, excused, or still to do."""
        status = self.result.status if self.result else Status.REOPENED
        if status not in UNSETTLED:
            return status
        is_missing = self.due_at < timezone.now() if self.due_at else status == Status.MISSING
        return Status.MISSING if is_missing else TO_DO

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def percent_sure(self) -> int:
        """An estimate is never shown as certain."""
        return min(99, round(100 * (self.result.confidence or 0))) if self.result else 0

    @property
    def is_open(self) -> bool:
        return self.assignment is not None and self.state in (TO_DO, Status.MISSING)


@dataclass(frozen=True)
class ToDoList:
    overdue: list[Work]
    coming: list[Work]
    closed: list[Work]


def work_of(enrolments: Sequence[Enrolment], *, with_drafts: bool = False) -> list[Work]:
    """One learner's work in these courses, soonest due first. Only teachers see results that a draft holds."""
    if not enrolments:
        return []
    learner = enrolments[0].learner_id
    groups = {enrolment.course_id: enrolment.group_id for enrolment in enrolments}
    assignments: dict[UUID, list[Assignment]] = defaultdict(list)
    for each in Assignment.objects.filter(Q(learner=None) | Q(learner=learner), activity__course__in=groups):
        assignments[each.activity_id].append(each)
    history = Result.objects.filter(learner=learner, activity__course__in=groups).order_by("known_at", "pk")
    latest = {result.activity_id: result for result in history}
    activities = Activity.objects.filter(course__in=groups).select_related("course").order_by("created_at")
    if not with_drafts:
        activities = activities.filter(Exists(Assignment.objects.filter(activity=OuterRef("pk"))))
    work = (
        Work(each, Audience(assignments[each.pk]).assignment_of(learner, groups[each.course_id]), latest.get(each.pk))
        for each in activities
    )
    theirs = [each for each in work if each.assignment or (each.result and each.result.status not in UNSETTLED)]
    return sorted(theirs, key=lambda each: (each.due_at is None, each.due_at))


def to_do_list(enrolments: Sequence[Enrolment]) -> ToDoList:
    work = work_of(enrolments)
    closed = [each for each in work if not each.is_open]
    return ToDoList(
        overdue=[each for each in work if each.is_open and each.state == Status.MISSING],
        coming=[each for each in work if each.is_open and each.state == TO_DO],
        closed=sorted(closed, key=lambda each: each.result.known_at if each.result else timezone.now(), reverse=True),
    )
