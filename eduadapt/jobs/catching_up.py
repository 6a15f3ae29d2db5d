"""The nightly catch-up. Changes ask for their own training, so this finds only what failed or slipped through."""

from django.utils.module_loading import import_string

from eduadapt.jobs.kinds import forgetting_kinds, job_kinds
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import last_of_each, latest_job
from eduadapt.jobs.running import Run
from eduadapt.jobs.services import request_job
from eduadapt.jobs.stamps import stamp_of


def catch_up(run: Run) -> None:
    for job in last_of_each(Job.objects.filter(kind__in=forgetting_kinds(), state=Job.State.FAILED)):
        request_job(job.kind, job.subject)
    for name, kind in job_kinds.items():
        for subject in map(str, import_string(kind.fits).subjects() if kind.fits else ()):
            last = latest_job(name, subject)
            if (
                last is None
                or last.has_failed
                or (last.state == Job.State.DONE and last.stamp != stamp_of(name, subject))
            ):
                request_job(name, subject)
