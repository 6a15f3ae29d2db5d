"""What the processes that `eduadapt serve` starts begin with."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from eduadapt.logs import describe

# Each thread of a web process keeps a database connection. Python runs one at a time, so a few cover the waits.
THREADS = 3


def load_site(alarm: Connection) -> Callable[..., Any]:
    _follow_parent()
    try:
        from eduadapt.wsgi import application
    except Exception as error:
        alarm.send(describe(error))
        raise
    return application


def run_worker() -> None:
    _follow_parent()
    from eduadapt.celery import app

    # Threads share one copy of SciPy, and run on every platform. Two make one long job at a time.
    app.WorkController(pool_cls="threads", concurrency=2, without_heartbeat=True).start()


def ignore_ctrl_c() -> None:
    """For this thread, and the threads and processes that it starts."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _follow_parent() -> None:
    """Stop when the parent says so or is killed outright, and not before."""
    # Ctrl-C reaches every process of the terminal, and granian's hang when the parent's signal follows it.
    ignore_ctrl_c()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()
