import sys

import pytest

from eduadapt.jobs.kinds import JobKind, job_kinds


@pytest.fixture
def handle(monkeypatch):
    """Register a function as the handler of a kind of job."""

    def register(handler=lambda run: None, kind="learn", queue="long"):
        monkeypatch.setattr(sys.modules[__name__], kind, handler, raising=False)
        monkeypatch.setitem(job_kinds, kind, JobKind(f"{__name__}.{kind}", queue))

    register()
    return register
