"""Starting, watching and stopping real programs."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parents[2]
EDUADAPT: Command = [sys.executable, ROOT / "manage.py"]
WORKER: Command = [sys.executable, "-m", "celery", "-A", "eduadapt", "worker", "--loglevel=INFO", "--without-mingle"]
RUNNING = "EduAdapt is running"


class NotInstalledError(Exception):
    pass


def find_program(*names: str, folders: Iterable[Path] = ()) -> str:
    """The first of these programs that is installed."""
    search_path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    for name in names:
        if path := shutil.which(name, path=search_path):
            return path
    raise NotInstalledError(f"{names[0]} is not installed")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def environment(home: Path, **variables: str) -> dict[str, str]:
    """A user's environment: nothing of the test settings, and an empty data folder."""
    ours = ("EDUADAPT_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**inherited, "EDUADAPT_HOME": str(home), **variables}


def wait_until(condition: Callable[[], T | None], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.05)
    return result


def kill(processes: Sequence[psutil.Process]) -> None:
    """As `kill -9`. All are halted first, so that none sees another die and tidies up or starts a new one."""
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
    wait_until(lambda: all(map(_has_ended, processes)))


def _has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


class Program:
    """Runs in a process group of its own, and is ready once it prints `until`. It can be started again."""

    def __init__(self, command: Command, log: Path, until: str | None, options: dict[str, Any]) -> None:
        self._command, self._log, self._until, self._options = command, log, until, options
        self._launch()

    def _launch(self) -> None:
        self._earlier_output = len(self.output)
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **self._options
            )

    @property
    def output(self) -> str:
        return self._log.read_text(errors="replace")

    def wait_for(self, text: str, seconds: float = 180) -> None:
        def is_printed() -> bool:
            return text in self.output[self._earlier_output :]

        wait_until(lambda: is_printed() or self.process.poll() is not None, seconds)
        assert is_printed(), f"ended with status {self.process.returncode}:\n{self.output[-2000:]}"

    def wait_until_ready(self) -> None:
        if self._until:
            self.wait_for(self._until)

    def link(self, label: str) -> str:
        return str(re.findall(rf"^{label}: (http\S+)$", self.output, re.MULTILINE)[0])

    def family(self) -> list[psutil.Process]:
        """Its process, and then all that descend from it."""
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def kill(self) -> None:
        # Halted, it cannot start a child that the list would miss.
        self.process.send_signal(signal.SIGSTOP)
        kill(self.family())
        self.process.wait()

    def start_again(self) -> None:
        self._launch()
        self.wait_until_ready()


@contextmanager
def started(
    command: Command,
    *,
    until: str | None = None,
    stop_with: int = signal.SIGTERM,
    cwd: Path | str = ROOT,
    **options: Any,
) -> Iterator[Program]:
    """Run a program for the length of the block. `options` are those of `Popen`."""
    with tempfile.NamedTemporaryFile() as log:
        program = Program(command, Path(log.name), until, {"cwd": cwd, **options})
        try:
            program.wait_until_ready()
            yield program
        finally:
            program.process.send_signal(stop_with)
            with suppress(subprocess.TimeoutExpired):
                program.process.wait(15)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(program.process.pid, signal.SIGKILL)
            program.process.wait()
            # pytest shows this only for a test that failed.
            if "PYTEST_CURRENT_TEST" in os.environ:
                print(program.output)
