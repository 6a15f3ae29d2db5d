"""Starting, watching and stopping the real programs that tests run."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EDUADAPT = [sys.executable, ROOT / "manage.py"]
WORKER = [sys.executable, "-m", "celery", "-A", "eduadapt", "worker", "--loglevel=INFO", "--without-mingle"]
RUNNING = "EduAdapt is running"


def find_program(*names, folders=()):
    """The first of these programs that is installed. Without one the test is skipped, but never in CI."""
    search_path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    for name in names:
        if path := shutil.which(name, path=search_path):
            return path
    if os.environ.get("CI") == "true":
        pytest.fail(f"{names[0]} is not installed, and CI may not skip its tests", pytrace=False)
    pytest.skip(f"{names[0]} is not installed")


def environment(home, **variables):
    """A user's environment: nothing of the test settings, and an empty data folder."""
    ours = ("EDUADAPT_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**inherited, "EDUADAPT_HOME": str(home), **variables}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


class Program:
    def __init__(self, process, log):
        self.process = process
        self._log = log

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text, seconds=180):
        wait_until(lambda: text in self.output or self.process.poll() is not None, seconds)
        assert text in self.output, f"ended with status {self.process.returncode}"

    def link(self, label):
        return re.search(rf"^{label}: (http\S+)$", self.output, re.MULTILINE)[1]


@contextmanager
def started(command, *, until=None, stop_with=signal.SIGTERM, cwd=ROOT, **options):
    """Run a program in a process group of its own, and wait until it prints `until`."""
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=cwd, start_new_session=True, **options
        )
        program = Program(process, Path(log.name))
        try:
            if until:
                program.wait_for(until)
            yield program
        finally:
            process.send_signal(stop_with)
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            # pytest shows this only for a test that failed.
            print(program.output)
