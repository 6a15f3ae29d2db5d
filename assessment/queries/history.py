"""Attempts as they stood at an earlier moment."""

from datetime import datetime

from django.db.models import Q

from assessment.models import Attempt, EarlierState, Quiz
from eduadapt.bulk_reading import read_instances

NEEDED = ("learner", "version", "model", "upload", "is_practice", "device", "plays", "started_at", "finished_at")


def attempts_at(quiz: Quiz, moment: datetime) -> list[Attempt]:
    """The enrolled students' attempts that were finished by then, with the marks that they had. Never save them."""
    # A correction with dates of its own belongs to those dates.
    stood = Q(replaced_by=None) | Q(replaced_by__is_dated=False, replaced_by__published_at__gt=moment)
    found = Attempt.objects.filter(
        stood,
        Q(upload=None) | Q(upload__published_at__isnull=False),
        quiz=quiz,
        learner__enrolments__course=quiz.activity.course_id,
        started_at__lte=moment,
    )
    since = EarlierState.objects.filter(Q(until=None) | Q(until__gt=moment), attempt__quiz=quiz)
    states = {state.attempt_id: state for state in since.order_by("-pk")}
    attempts = read_instances(found.order_by("started_at"), *NEEDED, *EarlierState.KEPT, "current")
    for attempt in attempts:
        if state := states.get(attempt.pk):
            attempt.version_id, attempt.model_id = state.version_id, state.model_id
            attempt.finished_at, attempt.current = state.finished_at, None
            for name, value in state.fields.items():
                setattr(attempt, name, value)
    return [attempt for attempt in attempts if attempt.finished_at and attempt.finished_at <= moment]
