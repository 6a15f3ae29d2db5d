"""Ask the worker to learn a programme's estimates, and store what they depend on."""

from typing import Any

from django.db import transaction

from curricula.models import EstimateVersion, Estimator, Programme, ProgrammeStudent, StudentProfile
from curricula.queries.profiles import READY_MADE
from curricula.queries.trained import TRAIN
from eduadapt.jobs.services import request_job, train_again
from sequences.models.questionnaires import Reply

# Edits and questionnaires come in runs, and each moves the estimates little.
AFTER_EDITS, AFTER_ANSWERS = 60, 3600


def request_training(programme: Programme, *, delay: float = 0) -> None:
    """As part of the caller's transaction. Requests merge while they wait."""
    request_job(TRAIN, str(programme.pk), delay=delay)


def choose_method(programme: Programme, method: str) -> None:
    Estimator.objects.update_or_create(programme=programme, defaults={"method": method})


@transaction.atomic
def set_profile(student: ProgrammeStudent, scores: dict[str, float] | None) -> None:
    if scores is None:
        StudentProfile.objects.filter(student=student).delete()
    else:
        StudentProfile.objects.update_or_create(student=student, defaults={"scores": scores})
    request_training(student.programme, delay=AFTER_ANSWERS)


def train_after_rules(programme: Programme) -> None:
    """The scale, the retake rule and the subjects' fields all go into the models."""
    if programme.students.exists():
        request_training(programme, delay=AFTER_EDITS)


def train_after_answers(instance: Reply, **signal: Any) -> None:
    if instance.finished_at and instance.questionnaire.ready_made == READY_MADE:
        for programme in Programme.objects.filter(students__learner=instance.learner_id):
            request_training(programme, delay=AFTER_ANSWERS)


def train_after_erasure(instance: ProgrammeStudent, origin: object, **signal: Any) -> None:
    goes_with_programme = getattr(origin, "model", type(origin)) is Programme
    if not (instance.is_draft or goes_with_programme):
        train_again(TRAIN, instance.programme_id)
        # The stored tree holds each former student's path, and the next training might keep it.
        EstimateVersion.objects.filter(programme=instance.programme_id).defer("content").delete()
