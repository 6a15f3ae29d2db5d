from uuid import UUID

from django.db.models import F

from eduadapt.jobs.models import Job


def latest_job(kind: str, subject: str) -> Job | None:
    """The job to tell the user about: the one that runs, else the one that waits, else the last to finish."""
    jobs = Job.objects.filter(kind=kind, subject=subject)
    return jobs.order_by(F("finished_at").desc(nulls_first=True), "state").first()


def pending_job(job_id: UUID) -> Job | None:
    return Job.objects.filter(pk=job_id, finished_at=None).first()
