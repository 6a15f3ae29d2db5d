"""The real programs that tests run."""

import os
from contextlib import contextmanager

import pytest

from benchmarks.site import processes
from benchmarks.site.processes import EDUADAPT, ROOT, RUNNING, WORKER, environment, started, wait_until

__all__ = ["EDUADAPT", "ROOT", "RUNNING", "WORKER", "environment", "started", "wait_until"]


@contextmanager
def skipped_if_not_installed():
    """A test that lacks a program is skipped, but never in CI."""
    try:
        yield
    except processes.NotInstalledError as error:
        if os.environ.get("CI") == "true":
            pytest.fail(f"{error}, and CI may not skip its tests", pytrace=False)
        pytest.skip(str(error))


def find_program(*names):
    with skipped_if_not_installed():
        return processes.find_program(*names)
