"""Real Celery workers, embedded and on Redis, working on the test database."""

import os
import signal
import time
from pathlib import Path

import pytest
from django.db import connection

from eduadapt.jobs.models import Job
from eduadapt.jobs.services import request_job
from tests.ports import free_port
from tests.processes import EDUADAPT, RUNNING, WORKER, environment, started, wait_until


class Work:
    """A job for `hold_until_released`."""

    def __init__(self, kind, folder):
        self.folder = folder
        folder.mkdir()
        self.job = request_job(kind, str(folder))

    def processes(self, name):
        path = self.folder / name
        return [int(line) for line in path.read_text().split()] if path.exists() else []

    def wait_for_start(self, number=1):
        wait_until(lambda: len(self.processes("starts")) == number)
        return self.processes("starts")[-1]

    def release(self):
        (self.folder / "release").touch()

    def finish(self):
        self.release()
        wait_until(lambda: Job.objects.get(pk=self.job.pk).state == "done")


@pytest.fixture
def env(transactional_db, handle, tmp_path):
    handle(kind="long")
    handle(kind="short")
    handle(kind="failing")
    database = connection.settings_dict
    server = "sqlite://" if connection.vendor == "sqlite" else f"postgres://postgres@127.0.0.1:{database['PORT']}"
    # Celery's pool cannot start with settings in a package that has no __init__.py.
    settings = {"DJANGO_SETTINGS_MODULE": "worker_settings", "PYTHONPATH": str(Path(__file__).parent)}
    return environment(tmp_path, DATABASE_URL=f"{server}/{database['NAME']}", **settings)


@pytest.fixture(params=["embedded", "redis"])
def worker(request, env):
    if request.param == "embedded":
        command, until = [*EDUADAPT, "serve", "--port", str(free_port()), "--processes=1"], RUNNING
    else:
        command, until = [*WORKER, "--concurrency=2"], "ready."
        env["REDIS_URL"] = request.getfixturevalue("redis_url")
    with started(command, until=until, env=env) as program:
        yield program


@pytest.mark.parametrize("worker", ["redis"], indirect=True)
def test_a_job_starts_again_when_one_process_of_a_worker_is_killed(worker, tmp_path):
    work = Work("long", tmp_path / "work")
    os.kill(work.wait_for_start(), signal.SIGKILL)
    successor = work.wait_for_start(2)
    work.finish()
    assert work.processes("published") == [successor]


def test_short_jobs_pass_long_ones_which_keep_their_leases(worker, tmp_path):
    first = Work("long", tmp_path / "first")
    first.wait_for_start()
    others = [Work("long", tmp_path / name) for name in ("second", "third")]
    Work("short", tmp_path / "short").finish()
    lease_ends_at = Job.objects.get(pk=first.job.pk).lease_ends_at
    wait_until(lambda: Job.objects.filter(progress=0.5, lease_ends_at__gt=lease_ends_at).exists())
    time.sleep(3)
    assert [len(work.processes("starts")) for work in (first, *others)] == [1, 0, 0]
    for work in (first, *others):
        work.release()
    wait_until(lambda: Job.objects.filter(kind="long", state="done").count() == 3)

    # Here, since a worker is costly to start.
    request_job("failing", "rewsna")
    worker.wait_for("ValueError")
    assert "answer" not in worker.output
