"""What the processes that `eduadapt serve` starts begin with."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any


def load_site() -> Callable[..., Any]:
    _end_with_parent()
    from eduadapt.wsgi import application

    return application


def run_worker() -> None:
    # Ctrl-C reaches every process of the terminal, but the parent does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _end_with_parent()
    from eduadapt.celery import app

    # Threads share one copy of SciPy, and run on every platform. Two make one long job at a time.
    app.set_default()
    app.WorkController(pool_cls="threads", concurrency=2, without_heartbeat=True).start()


def _end_with_parent() -> None:
    """Leave no orphan, even when the parent is killed outright."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()
