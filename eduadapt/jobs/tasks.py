"""The one Celery task, and the sweeper that every worker runs beside it."""

import logging
import threading
import time
from typing import Any
from uuid import UUID, uuid4

from celery import bootsteps, current_app, shared_task
from django.db import connection

from eduadapt.jobs import sweeping
from eduadapt.jobs.running import run_job
from eduadapt.jobs.schedule import request_periodic_jobs

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.2
BUSY_SECONDS = 0.02
TROUBLE_SECONDS = 3
CHORES_SECONDS = 30


@shared_task(name="eduadapt.run_job")
def run(job_id: str, queue: str) -> None:
    run_job(UUID(job_id), current_app.conf["job_seats"][queue])


class Sweeper(bootsteps.StartStopStep):
    """A thread of the worker's main process, because `memory://` does not cross processes."""

    requires = ("celery.worker.components:Pool",)

    def __init__(self, worker: Any, **options: Any) -> None:
        super().__init__(worker, **options)
        self.stopped = threading.Event()
        # A new name at each start, since the jobs of a killed worker keep their seats until their leases end.
        name = f"{worker.hostname}/{uuid4().hex[:8]}"
        self.seats = sweeping.seats_by_queue(name, list(worker.app.amqp.queues.consume_from), worker.concurrency)
        # The pool's processes inherit the configuration.
        worker.app.conf["job_seats"] = self.seats

    def start(self, parent: Any) -> None:
        threading.Thread(target=self._sweep_until_stopped, name="sweeper", daemon=True).start()

    def close(self, parent: Any) -> None:
        self.stopped.set()

    def _sweep_until_stopped(self) -> None:
        pause, chores_at = 0.0, time.monotonic()
        while not self.stopped.wait(pause):
            try:
                pause = BUSY_SECONDS if sweeping.sweep(self.seats, _send) else IDLE_SECONDS
                if time.monotonic() >= chores_at:
                    request_periodic_jobs()
                    chores_at = time.monotonic() + CHORES_SECONDS
            except Exception as error:
                logger.warning("Jobs are held up, and will be tried again: %r", error)
                connection.close()
                pause = TROUBLE_SECONDS


def _send(job_id: UUID, queue: str) -> None:
    run.apply_async((str(job_id), queue), queue=queue, retry=False)
