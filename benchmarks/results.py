"""Time the upload and export of simulated results, through the pages and worker of a real `eduadapt serve`.

    python -m benchmarks.results [--students 10000] [--questions 100] [KIND ...]

Each kind of file gets a new site on SQLite. Times run from sending the file until it is saved. CPU time and peak
memory are read from /proc, so this needs Linux.
"""

import argparse
import csv
import io
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from urllib.response import addinfourl

import numpy as np
from numpy.typing import NDArray

from benchmarks.site.processes import EDUADAPT, environment
from benchmarks.site.servers import serving

SET_UP = """
from django.conf import settings
from assessment.services.quizzes import create_quiz
from benchmarks.measuring import new_course
course, client = new_course()
cookie = client.cookies[settings.SESSION_COOKIE_NAME]
print(create_quiz(course, title="Speed").pk, cookie.key, cookie.value)
"""
Right = NDArray[np.bool_]
Rows = Iterator[list[object]]


def points(right: Right) -> Rows:
    yield ["Student", *(f"Q{number + 1}" for number in range(right.shape[1]))]
    yield from ([f"s{at}", *row] for at, row in enumerate(right.astype(int).tolist()))


def letters(right: Right) -> Rows:
    yield next(points(right))
    yield ["Key", *"A" * right.shape[1]]
    chosen = np.where(right, "A", np.random.default_rng(1).choice(list("BCD"), right.shape))
    yield from ([f"s{at}", *row] for at, row in enumerate(chosen.tolist()))


def _sitting(at: int) -> datetime:
    return datetime(2024, 2, 1, 9, tzinfo=UTC) + timedelta(minutes=7 * at)


def moodle(right: Right) -> Rows:
    length = right.shape[1]
    facts = ["Last name", "First name", "Email address", "Status", "Started", "Completed", "Duration"]
    yield [*facts, f"Grade/{length}.00", *(f"Q. {number + 1} /1.00" for number in range(length))]
    for at, row in enumerate(right.tolist()):
        times = [f"{_sitting(at) + timedelta(minutes=taken):%d %B %Y  %I:%M %p}" for taken in (0, 40)]
        marks = [f"{each:.2f}" for each in (sum(row), *row)]
        yield [f"Family{at}", f"Given{at}", f"s{at}@school.example", "Finished", *times, "40 mins", *marks]


def canvas(right: Right) -> Rows:
    questions = [cell for number in range(right.shape[1]) for cell in (f"{number + 1}: Which is number {number}?", 1.0)]
    yield [
        "name",
        "id",
        "section",
        "section_id",
        "submitted",
        "attempt",
        *questions,
        "n correct",
        "n incorrect",
        "score",
    ]
    for at, row in enumerate(right.tolist()):
        cells = [cell for each in row for cell in (("the right one", 1.0) if each else ("another one", 0.0))]
        yield [
            f"Student {at}",
            at + 1,
            "A",
            1,
            f"{_sitting(at):%Y-%m-%d %H:%M:%S %Z}",
            1,
            *cells,
            sum(row),
            row.count(False),
            sum(row),
        ]


KINDS: dict[str, Callable[[Right], Rows]] = {kind.__name__: kind for kind in (points, letters, moodle, canvas)}


def simulated_file(kind: str, students: int, questions: int) -> bytes:
    chance = np.random.default_rng(0)
    logits = 1.5 * (chance.normal(size=(students, 1)) - chance.normal(size=questions))
    text = io.StringIO()
    csv.writer(text).writerows(KINDS[kind](chance.random((students, questions)) < 1 / (1 + np.exp(-logits))))
    return text.getvalue().encode()


class Site:
    """A teacher's browser on one quiz, and a view of the processes that serve it."""

    def __init__(self, port: int, group: int, quiz: str, cookie: str) -> None:
        self.quiz, self.group = f"http://127.0.0.1:{port}/quizzes/{quiz}/", group
        cookies, signed_in = CookieJar(), Message()
        signed_in["Set-Cookie"] = f"{cookie}; Path=/"
        cookies.extract_cookies(addinfourl(io.BytesIO(), signed_in, self.quiz), Request(self.quiz))  # type: ignore[arg-type]
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(cookies))

    def open(self, address: str, data: bytes | None = None, **headers: str) -> tuple[str, bytes]:
        """Return the address after any redirect, and the page."""
        with self.opener.open(Request(address, data, headers)) as response:
            return response.url, response.read()

    def send(self, address: str, page: bytes, file: bytes | None = None) -> tuple[str, bytes]:
        token = re.findall(rb'name="csrfmiddlewaretoken" value="(\w+)"', page)[0]
        parts = [(b'"csrfmiddlewaretoken"', token), *([(b'"file"; filename="results.csv"', file)] if file else [])]
        body = b"".join(b"--part\r\nContent-Disposition: form-data; name=%s\r\n\r\n%s\r\n" % part for part in parts)
        return self.open(address, body + b"--part--\r\n", **{"Content-Type": "multipart/form-data; boundary=part"})

    def usage(self) -> dict[int, tuple[float, float]]:
        """The CPU seconds and the peak megabytes of each process."""
        found, pids = {}, [self.group]
        for pid in pids:
            with suppress(OSError):
                folder = Path(f"/proc/{pid}")
                pids += [int(child) for each in folder.glob("task/*/children") for child in each.read_text().split()]
                ticks = (folder / "stat").read_text().rpartition(")")[2].split()[11:13]
                peak = re.findall(r"VmHWM:\s+(\d+)", (folder / "status").read_text()) or [0]
                found[pid] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak[0]) / 1024
        return found


@contextmanager
def new_site() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as home, serving(environment(Path(home)), processes=1) as site:
        made = subprocess.check_output([*EDUADAPT, "shell", "-v0", "-c", SET_UP], env=site.env, text=True)
        quiz, name, value = made.split()
        yield Site(site.port, site.server.process.pid, quiz, f"{name}={value}")


def upload(site: Site, file: bytes) -> str:
    address, page = site.open(f"{site.quiz}upload/")
    before, start = site.usage(), time.perf_counter()
    address, page = site.send(address, page, file)
    previewed = time.perf_counter() - start
    address, page = site.send(address, page)
    shown = set()
    while address.endswith("/saving/") and b"<progress" in page:
        shown |= set(re.findall(rb"(\d+)% done", page))
        time.sleep(0.25)
        address, page = site.open(address)
    seconds, after = time.perf_counter() - start, site.usage()
    if b"are saved" not in page:
        raise SystemExit(f"The file was not saved: {address}")
    cpu = sum(used - before.get(pid, (0, 0))[0] for pid, (used, _peak) in after.items())
    peaks = [peak for _used, peak in after.values()]
    return (
        f"preview in {previewed:.1f} s, saved in {seconds:.1f} s ({cpu:.1f} s of CPU), {len(shown)} steps of progress; "
        f"peak {max(peaks):.0f} MB in one process, {sum(peaks):.0f} MB over all {len(peaks)}, "
        f"of which the idle site took {sum(peak for _used, peak in before.values()):.0f}"
    )


def export(site: Site, format: str) -> str:
    """The worker is learning from the upload by now, so only the web process is measured."""
    usage = site.usage()
    start = time.perf_counter()
    size = len(site.open(f"{site.quiz}report.{format}")[1])
    seconds, after = time.perf_counter() - start, site.usage()
    web = next(pid for pid in reversed(after) if b"granian" in Path(f"/proc/{pid}/maps").read_bytes())
    return (
        f"{seconds:.1f} s ({after[web][0] - usage[web][0]:.1f} s of CPU) for {size / 1e6:.1f} MB; "
        f"the web process peaks at {after[web][1]:.0f} MB, from {usage[web][1]:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", metavar="KIND", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--students", type=int, default=10_000)
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument("--export", action="store_true", help="also time the exports of what was saved")
    options = parser.parse_args()
    for kind in options.kinds:
        file = simulated_file(kind, options.students, options.questions)
        with new_site() as site:
            print(f"{kind}, {options.students} × {options.questions}: {upload(site, file)}", flush=True)
            for format in ("csv", "xlsx") if options.export else ():
                print(f"  {format}: {export(site, format)}", flush=True)


if __name__ == "__main__":
    main()
