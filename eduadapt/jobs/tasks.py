"""The one Celery task, and the sweeper that every worker runs beside it."""

import logging
import sys
import threading
import time
from typing import Any
from uuid import UUID, uuid4

from celery import bootsteps, current_app, shared_task, signals
from django.db import connection

from eduadapt.jobs import sweeping
from eduadapt.jobs.running import run_job
from eduadapt.jobs.schedule import request_periodic_jobs
from eduadapt.logs import PrivateFormatter, describe

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.2
BUSY_SECONDS = 0.02
TROUBLE_SECONDS = 3
CHORES_SECONDS = 15


@signals.after_setup_task_logger.connect
@signals.worker_process_init.connect
def _keep_logs_private(**signal: Any) -> None:
    """Celery replaces Django's handlers with its own, in the main process and in each of the pool's."""
    for name in ("", "celery.task"):
        for handler in logging.getLogger(name).handlers:
            handler.setFormatter(PrivateFormatter())


@shared_task(name="eduadapt.run_job")
def run(job_id: str, queue: str) -> None:
    try:
        run_job(UUID(job_id), current_app.conf["job_seats"][queue])
    except Exception:
        # Celery would log the error's own words, which may quote data.
        logger.exception("Could not record the state of the job %s, which will be tried again.", job_id)


class Sweeper(bootsteps.StartStopStep):
    """A thread of the worker's main process, because `memory://` does not cross processes."""

    requires = ("celery.worker.components:Pool",)

    def __init__(self, worker: Any, **options: Any) -> None:
        super().__init__(worker, **options)
        self.stopped = threading.Event()
        self.hostname, queues = worker.hostname, list(worker.app.amqp.queues.consume_from)
        if not set(queues) <= {"short", "long"}:
            sys.exit("--queues takes short, long or both.")
        if len(queues) > 1 and (worker.concurrency < 2 or worker.pool_cls.__module__.endswith(".solo")):
            sys.exit(
                "Short jobs would wait behind long ones. Give --concurrency=2 or more, or one queue with --queues."
            )
        # A new name at each start, since the jobs of a killed worker keep their seats until their leases end.
        self.seats = sweeping.seats_by_queue(f"{worker.hostname}/{uuid4().hex[:8]}", queues, worker.concurrency)
        # The pool's processes inherit the configuration.
        worker.app.conf["job_seats"] = self.seats

    def start(self, parent: Any) -> None:
        threading.Thread(target=self._sweep_until_stopped, name="sweeper", daemon=True).start()

    def close(self, parent: Any) -> None:
        self.stopped.set()

    def _sweep_until_stopped(self) -> None:
        pause, chores_at, trouble = 0.0, time.monotonic(), ""
        while not self.stopped.wait(pause):
            try:
                if time.monotonic() >= chores_at:
                    # Set first, so that failing chores never keep the sweep from its turn.
                    chores_at = time.monotonic() + CHORES_SECONDS
                    sweeping.report_alive(self.hostname, self.seats, trouble)
                    trouble = ""
                    request_periodic_jobs()
                pause = BUSY_SECONDS if sweeping.sweep(self.seats, _send) else IDLE_SECONDS
            except Exception as error:
                trouble, pause = describe(error), TROUBLE_SECONDS
                logger.warning("Jobs are held up, and will be tried again: %s", trouble)
                connection.close()


def _send(job_id: UUID, queue: str) -> None:
    run.apply_async((str(job_id), queue), queue=queue, retry=False)
