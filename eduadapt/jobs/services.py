from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from eduadapt.jobs.kinds import job_kinds
from eduadapt.jobs.models import Job
from eduadapt.prepared import insert, prepared

# The ORM cannot name a partial index as the conflict. The update locks the waiting row even when it changes nothing,
# so no worker can claim that job before the caller commits.
_ADD_OR_MERGE = """
    ON CONFLICT (kind, subject) WHERE state = 'waiting' DO UPDATE
    SET start_at = CASE WHEN excluded.start_at < jobs_job.start_at THEN excluded.start_at ELSE jobs_job.start_at END
"""


@prepared
def _waiting(kind: str, subject: str) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind, subject=subject, state=Job.State.WAITING)


@transaction.atomic(savepoint=False)
def request_job(kind: str, subject: str, *, delay: float = 0) -> Job:
    """Ask for work in `delay` seconds, as part of the caller's transaction.

    A job of this kind and subject that still waits takes the request over, and starts at the earlier time.
    Only the database is touched: the workers' sweepers do the sending, so a broker's trouble never reaches a page.
    """
    if kind not in job_kinds:
        raise LookupError(f"No job of the kind {kind!r} is registered.")
    job = Job(kind=kind, subject=subject, start_at=timezone.now() + timedelta(seconds=delay))
    insert([job], on_conflict=_ADD_OR_MERGE)
    return _waiting(kind, subject)[0]


@transaction.atomic
def release_held_jobs() -> None:
    """Those that must still stand still are held again when their turn comes."""
    for job in Job.objects.filter(state=Job.State.HELD).order_by("kind", "subject"):
        request_job(job.kind, job.subject)
        job.delete()


def train_again(kind: str, subject: object) -> None:
    """After an erasure. A job that is running on this subject may have read what is gone, so it starts again."""
    for job in Job.objects.filter(state=Job.State.RUNNING, subject__startswith=str(subject)):
        job.delete()
        request_job(job.kind, job.subject)
    request_job(kind, str(subject))
