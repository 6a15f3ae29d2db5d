"""A job's way from waiting to finished. Each step is a conditional update, so any number of workers may race."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.translation import gettext as _

from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job

MAX_TRIES = 4
# A try a minute, for a day.
MAX_TRIES_IN_AN_OUTAGE = 24 * 60


def claim(job_id: UUID, seats: Iterable[str]) -> Job | None:
    """Take the lease, unless the job no longer waits, its twin is running, or every one of the seats is taken."""
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
    for seat in seats:
        try:
            with transaction.atomic():
                claimed = waiting.update(
                    state=Job.State.RUNNING, seat=seat, tries=F("tries") + 1, lease_ends_at=_lease_end(), progress=0
                )
                return Job.objects.get(pk=job_id) if claimed else None
        except IntegrityError:
            continue
    waiting.update(sent_at=None)
    return None


def renew(job: Job) -> bool:
    """Extend the lease and store the progress. False means that the lease is lost."""
    # A renewal that has waited for a lock must not undo a later one.
    return bool(_held(job).update(lease_ends_at=Greatest("lease_ends_at", _lease_end()), progress=job.progress))


def finish(job: Job) -> None:
    _held(job).update(state=Job.State.DONE, progress=1, stamp=job.stamp, cause="", finished_at=timezone.now())


@transaction.atomic
def hold(job: Job) -> None:
    Job.objects.filter(kind=job.kind, subject=job.subject, state=Job.State.HELD).delete()
    _held(job).update(state=Job.State.HELD)


def fail(job: Job, words: str, cause: str = "") -> None:
    _held(job).update(state=Job.State.FAILED, error=words.replace("\0", ""), cause=cause, finished_at=timezone.now())


@transaction.atomic
def try_again(job: Job, *, delay: float, cause: str = "", is_outage: bool = False) -> None:
    if job.tries >= (MAX_TRIES_IN_AN_OUTAGE if is_outage else MAX_TRIES):
        fail(job, _("Something went wrong on the server. Nothing is lost. Please tell your administrator."), cause)
        return
    try:
        with transaction.atomic():
            start_at = timezone.now() + timedelta(seconds=delay)
            _held(job).update(state=Job.State.WAITING, start_at=start_at, sent_at=None, progress=0, cause=cause)
    except IntegrityError:
        # A newer request is waiting, and will do the same work.
        _held(job).delete()
        request_job(job.kind, job.subject, delay=delay)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, tries=job.tries)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)
