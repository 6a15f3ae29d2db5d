from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from eduadapt.jobs.kinds import job_kinds
from eduadapt.jobs.models import Job

# The ORM cannot name a partial index as the conflict. The update locks the waiting row even when it changes nothing,
# so no worker can claim that job before the caller commits.
_ADD_OR_MERGE = """
    INSERT INTO jobs_job ({columns}) VALUES ({values})
    ON CONFLICT (kind, subject) WHERE state = 'waiting' DO UPDATE
    SET start_at = CASE WHEN excluded.start_at < jobs_job.start_at THEN excluded.start_at ELSE jobs_job.start_at END
"""


@transaction.atomic(savepoint=False)
def request_job(kind: str, subject: str, *, delay: float = 0) -> Job:
    """Ask for work in `delay` seconds, as part of the caller's transaction.

    A job of this kind and subject that still waits takes the request over, and starts at the earlier time.
    Only the database is touched: the workers' sweepers do the sending, so a broker's trouble never reaches a page.
    """
    if kind not in job_kinds:
        raise LookupError(f"No job of the kind {kind!r} is registered.")
    job = Job(kind=kind, subject=subject, start_at=timezone.now() + timedelta(seconds=delay))
    row = {field.column: field.get_db_prep_save(getattr(job, field.name), connection) for field in Job._meta.fields}
    with connection.cursor() as cursor:
        statement = _ADD_OR_MERGE.format(columns=", ".join(map(str, row)), values=", ".join(["%s"] * len(row)))
        cursor.execute(statement, list(row.values()))
    return Job.objects.get(kind=kind, subject=subject, state=Job.State.WAITING)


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
