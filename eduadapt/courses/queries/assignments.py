"""Who has been given what."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q

from eduadapt.courses.models import Activity, Assignment, Enrolment


class Audience:
    """The assignments of one activity, for looking up many students without a query each."""

    def __init__(self, assignments: Iterable[Assignment]) -> None:
        self._by_target = {(each.learner_id, each.group_id): each for each in assignments}

    def assignment_of(self, learner_id: UUID | None, group_id: int | None) -> Assignment | None:
        find = self._by_target.get
        return (learner_id and find((learner_id, None))) or find((None, group_id)) or find((None, None))


def assignment_for(activity: Activity, enrolment: Enrolment) -> Assignment | None:
    candidates = activity.assignments.filter(Q(learner=None) | Q(learner=enrolment.learner_id))
    return Audience(candidates).assignment_of(enrolment.learner_id, enrolment.group_id)
