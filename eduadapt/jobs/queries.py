from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet

from eduadapt.jobs.models import Job, Worker


def latest_job(kind: str, subject: str) -> Job | None:
    """The job to tell the user about: the one that runs, else the one that waits, else the last to finish."""
    jobs = Job.objects.filter(kind=kind, subject=subject)
    return jobs.order_by(F("finished_at").desc(nulls_first=True), "state").first()


def pending_job(job_id: UUID) -> Job | None:
    return Job.objects.filter(pk=job_id, finished_at=None).first()


def last_of_each(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that no later request of the same kind and subject has overtaken."""
    later = Job.objects.filter(
        kind=OuterRef("kind"), subject=OuterRef("subject"), requested_at__gt=OuterRef("requested_at")
    )
    return jobs.exclude(Exists(later))


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Worker.alive_since())
