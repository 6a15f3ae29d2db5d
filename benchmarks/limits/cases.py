"""What a case is, and what it works with."""

import io
import os
import re
import signal
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from unittest import mock

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from eduadapt import limits
from eduadapt.accounts.models import Learner, User
from eduadapt.courses.models import Course, Enrolment
from eduadapt.jobs.running import run_waiting_jobs

LIMITS = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
FIGURES = {
    name: value // limits.MEGABYTE if re.search("BYTES|MEMORY", name) else value for name, value in LIMITS.items()
}


class Site:
    """A teacher, signed in, and their course. Keeps the last page, and the time spent on all of them."""

    def __init__(self) -> None:
        self.teacher = User.objects.create(username="teacher", is_teacher=True)
        self.course = Course.objects.create(title="Limits")
        self.course.teachers.add(self.teacher)
        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(self.teacher)
        self.page: Any = None
        self.seconds = self.cpu_seconds = 0.0

    @property
    def text(self) -> str:
        """The last page's words, with no commas in its numbers."""
        words = unescape(re.sub(r"<[^>]*>", " ", self.page.text.partition("<main")[2].partition(">")[2]))
        return re.sub(r"(?<=\d),(?=\d{3})", "", " ".join(words.split()))

    def become_student(self) -> Learner:
        learner = Learner.objects.create(user=(user := User.objects.create(username="student")), name="Student")
        Enrolment.objects.create(course=self.course, learner=learner)
        self.client.force_login(user)
        return learner

    def get(self, address: str) -> None:
        with self._timing():
            self.page = self.client.get(address, follow=True)

    def post(self, address: str, data: Any, **options: Any) -> None:
        with self._timing():
            self.page = self.client.post(address, data, follow=True, **options)

    def upload(self, address: str, name: str, content: str | bytes, **data: str) -> None:
        self.post(address, {"file": file(name, content), **data})

    def work(self, *kinds: str) -> None:
        """Run these jobs, and open the last page again."""
        with self._timing():
            run_waiting_jobs(*kinds)
        self.get(self.page.request["PATH_INFO"])

    @contextmanager
    def _timing(self) -> Iterator[None]:
        start, cpu = time.perf_counter(), sum(os.times()[:4])
        yield
        self.seconds += time.perf_counter() - start
        self.cpu_seconds += sum(os.times()[:4]) - cpu


Trial = Callable[[Site], None]


@dataclass(frozen=True)
class Case:
    limit: str
    refusal: str  # words that the last page must hold
    trial: Trial
    is_cheap: bool


@dataclass
class Cases:
    found: list[Case] = field(default_factory=list)

    def __call__(self, limit: str, refusal: str, *, cheap: bool = False) -> Callable[[Trial], Trial]:
        """In `refusal`, {} stands for this limit's figure, and {NAME} for another's."""

        def add(trial: Trial) -> Trial:
            self.found.append(Case(limit, refusal.format(FIGURES[limit], **FIGURES), trial, cheap))
            return trial

        return add


def url(route: str, *things: Any) -> str:
    return reverse(route, args=[getattr(each, "pk", each) for each in things])


def file(name: str, content: str | bytes) -> SimpleUploadedFile:
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def numbered(pattern: str, count: int) -> str:
    """The pattern so many times, each with its number for every #."""
    return "".join(pattern.replace("#", str(number)) for number in range(count))


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


@contextmanager
def parsers_hanging() -> Iterator[None]:
    """Suspend each parser as it starts. What takes a parser just so long differs from one computer to the next."""

    class Suspended(subprocess.Popen):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self.send_signal(signal.SIGSTOP)

    with mock.patch("subprocess.Popen", Suspended):
        yield


@contextmanager
def time_passing(module: str, clock: str, seconds: float) -> Iterator[None]:
    """After its first reading, this module's clock is so much ahead."""
    readings = iter([0.0])
    with mock.patch(f"{module}.time", wraps=time) as replaced:
        getattr(replaced, clock).side_effect = lambda: next(readings, seconds)
        yield
