"""Ask the worker to learn a programme's estimates."""

from curricula.models.programmes import Programme
from eduadapt.jobs.services import request_job

TRAIN = "curricula.train"


def request_training(programme: Programme, *, delay: float = 0) -> None:
    """As part of the caller's transaction. Requests merge while they wait."""
    request_job(TRAIN, str(programme.pk), delay=delay)
