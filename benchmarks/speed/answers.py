"""A class answers an adaptive quiz, and the floor's, over HTTP."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from statistics import median

from benchmarks.site.course import PASSWORD, Course
from benchmarks.site.servers import Site
from benchmarks.site.students import Ledger, Student
from benchmarks.site.visitors import Reply, Visitor
from benchmarks.speed.costs import CpuClock

# No student finishes an adaptive quiz in fewer questions, so each of these rounds is the whole class.
BURSTS = 3


@dataclass
class Sitting:
    student: Student
    path: str
    page: Reply

    @property
    def is_live(self) -> bool:
        return "Reload" not in self.page.headers

    def answer(self) -> float:
        self.page = self.student.answer(self.path, self.page)
        return self.page.seconds


def _student(visitor: Visitor, ledger: Ledger, seed: int) -> Student:
    return Student(visitor, ledger, seed=seed, pause=lambda _share: None)


def start_quiz(site: Site, course: Course, ledger: Ledger) -> list[Sitting]:
    students = [_student(Visitor(site.port, cookies), ledger, at) for at, cookies in enumerate(course.students)]
    return [Sitting(student, *student.start(course.adaptive_quiz)) for student in students]


def start_floor(floor: Site, attempts: dict[str, dict[str, str]], ledger: Ledger) -> list[Sitting]:
    visitors = {path: Visitor(floor.port, cookies) for path, cookies in attempts.items()}
    return [Sitting(_student(each, ledger, 0), path, each.get(path)) for path, each in visitors.items()]


def cpu_ms_per_answer(site: Site, ours: list[Sitting], floor: Site, theirs: list[Sitting]) -> tuple[float, float]:
    """Ours and the floor's, over whole attempts. The two take turns, so that a noisy machine slows both."""
    clocks, spent, answers = (CpuClock(site), CpuClock(floor)), [0.0, 0.0], 0
    while live := [sitting for sitting in ours if sitting.is_live]:
        answers += len(live)
        for side, sittings in enumerate((live, theirs[: len(live)])):
            before = clocks[side].seconds()
            for sitting in sittings:
                sitting.answer()
            spent[side] += clocks[side].seconds() - before
    return 1000 * spent[0] / answers, 1000 * spent[1] / answers


def at_one_instant(actions: Sequence[Callable[[], object]]) -> float:
    """The seconds until the last is done."""
    gate = threading.Barrier(len(actions) + 1)

    def act(action: Callable[[], object]) -> None:
        gate.wait()
        action()

    with ThreadPoolExecutor(len(actions)) as threads:
        running = [threads.submit(act, action) for action in actions]
        gate.wait()
        began = time.perf_counter()
        for each in running:
            each.result()
        return time.perf_counter() - began


def burst_seconds(ours: list[Sitting], theirs: list[Sitting]) -> tuple[float, float]:
    rounds = [[at_one_instant([each.answer for each in side]) for side in (ours, theirs)] for _ in range(BURSTS)]
    return median(pair[0] for pair in rounds), median(pair[1] for pair in rounds)


def sign_in_seconds(site: Site, students: int) -> float:
    def sign_in(visitor: Visitor, number: int) -> None:
        assert visitor.post("/sign-in/", {"login": f"student{number}", "password": PASSWORD}).status == 302

    visitors = [Visitor(site.port, {}) for _ in range(students)]
    for visitor in visitors:
        visitor.get("/sign-in/")
    return at_one_instant([partial(sign_in, visitor, number) for number, visitor in enumerate(visitors)])
