"""What a platform's gradebook should hold, set against what it has been told."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from lti_tool.models import LtiMembership

from eduadapt.courses.models import Enrolment, Result
from eduadapt.courses.queries.work import FINISHED
from eduadapt.lti.models import Column, CourseLink, Grade

Score = dict[str, Any]
# A score with no number empties the cell.
TAKEN_BACK: Score = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}


@dataclass(frozen=True)
class Due:
    learner_id: UUID
    sub: str
    score: Score
    tells: Grade.Tells
    tried_at: datetime | None


def due_in(column: Column) -> list[Due]:
    """A draft's results are hidden from its students, so they stay here."""
    if column.sends == Column.Sends.NOTHING or not column.activity.assignments.exists():
        return []
    grades = {each.learner_id: each for each in column.grades.all()}
    histories: dict[UUID, list[Result]] = defaultdict(list)
    for result in column.activity.results.order_by("known_at", "pk"):
        histories[result.learner_id].append(result)
    due = []
    for learner, sub in _students_of(column.link).items():
        history, grade = histories[learner], grades.get(learner)
        score = score_of(history, with_estimates=column.sends == Column.Sends.ESTIMATES) or (grade and TAKEN_BACK)
        if score and (grade is None or grade.state == Grade.State.UNSURE or grade.score != score):
            due.append(Due(learner, sub, score, _tells(score, history), grade.tried_at if grade else None))
    # So that one grade which keeps failing holds up no other.
    return sorted(due, key=lambda each: (each.tried_at is not None, each.tried_at))


def _students_of(link: CourseLink) -> dict[UUID, str]:
    """The platform's id for each learner who is in the course both there and here."""
    learner = "user__auth_user__learner"
    here = {f"{learner}__enrolments__course": link.course_id, f"{learner}__enrolments__status": Enrolment.Status.ACTIVE}
    members = LtiMembership.objects.filter(context=link.context_id, is_learner=True, is_active=True, **here)
    return dict(members.values_list(learner, "user__sub"))


def _tells(score: Score, history: list[Result]) -> Grade.Tells:
    if "scoreGiven" in score:
        return Grade.Tells.MARK
    is_estimate = score != TAKEN_BACK and history[-1].score is not None and not history[-1].is_exact
    return Grade.Tells.ESTIMATE_HELD if is_estimate else Grade.Tells.NO_MARK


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
