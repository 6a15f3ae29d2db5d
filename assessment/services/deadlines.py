"""Keep live attempts' deadlines in step with the quiz, and end those that pass them."""

from datetime import datetime
from math import ceil

from django.db import transaction
from django.utils import timezone

from assessment.models import Attempt, Quiz
from assessment.queries.terms import Timetable
from assessment.services.handing_in import GRACE, locked
from eduadapt.jobs.services import request_job

CLOSE = "assessment.close"
# Deadlines this close together share a job.
SECONDS_APART = 10


def watch(deadline: datetime | None) -> None:
    """Have the worker hand in for students who have closed their browsers."""
    if deadline:
        moment = ceil((deadline + GRACE).timestamp() / SECONDS_APART) * SECONDS_APART + 1
        request_job(CLOSE, str(moment), delay=moment - timezone.now().timestamp())


def close_overdue() -> None:
    for attempt in Attempt.objects.filter(current__isnull=False, deadline_at__lt=timezone.now() - GRACE).only("pk"):
        with transaction.atomic():
            locked(attempt)


@transaction.atomic
def move_deadlines(quiz: Quiz) -> None:
    timetable = Timetable(quiz)
    groups = dict(quiz.activity.course.enrolments.values_list("learner", "group"))
    open_attempts = quiz.attempts.filter(is_exact=False, upload=None, reopened_at=None)
    for attempt in open_attempts.only("quiz", "learner", "started_at", "deadline_at", "current").order_by("pk"):
        deadline = timetable.terms_of(attempt.learner_id, groups.get(attempt.learner_id)).deadline(attempt.started_at)
        if deadline != attempt.deadline_at:
            Attempt.objects.filter(pk=attempt.pk).update(deadline_at=deadline)
            watch(deadline if attempt.is_live else None)
