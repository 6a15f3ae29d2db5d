"""Finds the jobs that a worker should be sent, and takes back those whose worker has died."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from pkgutil import resolve_name
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from eduadapt.jobs import leases
from eduadapt.jobs.kinds import expiries, job_kinds, training_kinds
from eduadapt.jobs.models import Job, Worker
from eduadapt.jobs.queries import last_of_each

RESEND_AFTER = timedelta(seconds=5)
KEEP_FINISHED = timedelta(days=30)


def seats_by_queue(worker: str, queues: list[str], concurrency: int) -> dict[str, list[str]]:
    """Name a worker's places for each queue. Long jobs leave one place free, so short ones never wait behind them."""
    counts = {"short": concurrency, "long": max(1, concurrency - 1) if "short" in queues else concurrency}
    return {queue: [f"{worker}/{queue}/{number}" for number in range(counts[queue])] for queue in queues}


def sweep(seats: dict[str, list[str]], send: Callable[[UUID, str], object]) -> int:
    """Send as many due jobs as there are free seats, each with the name of its queue. Return how many went."""
    now = timezone.now()
    due = Job.objects.filter(state=Job.State.WAITING, start_at__lte=now)
    running = Job.objects.filter(state=Job.State.RUNNING)
    lapsed = running.filter(lease_ends_at__lt=now)
    # Nearly every sweep ends here, having only read: SQLite's one writer is left to the students.
    if not (due | lapsed).exists():
        return 0
    if lapsed.exists():
        with transaction.atomic():
            for job in lapsed.select_for_update(skip_locked=True):
                leases.try_again(job, delay=0, cause="The worker died, ran out of memory or lost the database.")

    unsent = due.filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER))
    ready = unsent.exclude(Exists(running.filter(kind=OuterRef("kind"), subject=OuterRef("subject"))))
    taken = set(running.values_list("seat", flat=True))
    sent = 0
    for queue, places in seats.items():
        kinds = [name for name, kind in job_kinds.items() if kind.queue == queue]
        oldest_first = ready.filter(kind__in=kinds).order_by("start_at").values_list("pk", flat=True)
        for job_id in oldest_first[: len(set(places) - taken)]:
            if _mark_sent(unsent.filter(pk=job_id)):
                send(job_id, queue)
                sent += 1
    return sent


@transaction.atomic
def _mark_sent(job: QuerySet[Job]) -> bool:
    # A job that an open transaction is merging into is left for the next sweep, so it holds up no other.
    return job.select_for_update(skip_locked=True).exists() and bool(job.update(sent_at=timezone.now()))


def report_alive(name: str, queues: Iterable[str], trouble: str) -> None:
    signs = {"seen_at": timezone.now(), "trouble": trouble}
    Worker.objects.update_or_create(name=name, queues=" ".join(sorted(queues)), defaults=signs)


def prune(run: object) -> None:
    # The catch-up reads the last training of each model, however old.
    kept = last_of_each(Job.objects.filter(kind__in=training_kinds()))
    Job.objects.filter(finished_at__lt=timezone.now() - KEEP_FINISHED).exclude(pk__in=kept).delete()
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    for path in expiries:
        resolve_name(path)()
