"""Periodic jobs. Each has one waiting row for its next turn, so a turn that finds the site stopped is made up for."""

from datetime import UTC, datetime

from django.conf import settings
from django.utils import timezone

from eduadapt.jobs.kinds import job_kinds
from eduadapt.jobs.queries import latest_job
from eduadapt.jobs.services import request_job

A_MONDAY = datetime(2024, 1, 1, tzinfo=UTC)


def request_periodic_jobs() -> None:
    """Every worker may call this at once: all name the same turn, and their requests merge."""
    first_turn = A_MONDAY.replace(hour=settings.NIGHT_HOUR)
    for name, kind in job_kinds.items():
        if kind.every is None or ((last := latest_job(name, "")) and last.is_pending):
            continue
        now = timezone.now()
        # A worker whose clock is behind must not ask again for the turn that another has just run.
        after = max(now, last.start_at) if last else now
        turn = after + kind.every - (after - first_turn) % kind.every
        request_job(name, "", delay=(turn - now).total_seconds())
