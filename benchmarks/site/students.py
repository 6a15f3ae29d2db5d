"""Simulated students, who send what the quiz page and sitting.js send, and note what the site acknowledged."""

import re
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from itertools import count, cycle
from random import Random
from typing import Self

from benchmarks.site.course import OPTIONS, Course, chance_of_knowing, right_option
from benchmarks.site.processes import wait_until
from benchmarks.site.visitors import Reply, Visitor

STEM = re.compile(r"Simulated question (\d+) of (\d+)")
# As in sitting.js.
RETRY_SECONDS = 2
CHANGES_OF_MIND = 0.25
NO_REPLY = 0


@dataclass(frozen=True)
class Answer:
    attempt: str
    question: str
    option: int
    # An adaptive answer is final. An autosaved one stands until the next to the same question.
    is_final: bool
    # When the request that was acknowledged left, by `time.monotonic`, and how long its reply took.
    sent_at: float
    seconds: float


@dataclass
class Ledger:
    """What the students were told, in order."""

    answers: list[Answer] = field(default_factory=list)
    finished_attempts: list[str] = field(default_factory=list)
    # The status and text of each request that had to be sent again.
    setbacks: list[tuple[int, str]] = field(default_factory=list)


class Left(Exception):
    """The student was told to stop."""


class Student:
    def __init__(
        self, visitor: Visitor, ledger: Ledger, *, seed: int, pause: Callable[[float], object], lost_replies: float = 0
    ) -> None:
        """`pause` is called with a random number of mean 1 before each answer, and may raise `Left`.

        `lost_replies` is the share of the script's requests that are sent again, as if the network had lost the reply.
        """
        self._visitor, self._ledger, self._pause, self._lost_replies = visitor, ledger, pause, lost_replies
        self._chance = Random(seed)
        self._level = self._chance.gauss()
        self._page, self._requests = str(secrets.randbits(32)), count(1)
        self.gives_up = False

    def start(self, quiz: str) -> tuple[str, Reply]:
        """From the quiz's page to the attempt's address and its first question."""
        reply = self._insist(partial(self._visitor.get, f"/quizzes/{quiz}/"), 200, 302)
        # The quiz's page leads straight to an attempt that is under way.
        if reply.status == 200:
            reply = self._insist(partial(self._visitor.post, f"/quizzes/{quiz}/start/", {}), 302)
        path = reply.headers["Location"]
        return path, self._insist(partial(self._visitor.get, path), 200)

    def sit(self, quiz: str) -> None:
        """From the quiz's page to the result."""
        path, page = self.start(quiz)
        while "Reload" not in page.headers:
            page = self.answer(path, page) if "question" in page.hidden_fields else self._send(path, {"submit": ""})
        self._ledger.finished_attempts.append(path.split("/")[2])
        self._insist(partial(self._visitor.get, path), 200)

    def answer(self, path: str, page: Reply) -> Reply:
        fields = page.hidden_fields
        number, length = map(int, STEM.findall(page.text)[0])
        knows = self._chance.random() < chance_of_knowing(self._level, number, length)
        option = (right_option(number) + (0 if knows else self._chance.randrange(1, OPTIONS))) % OPTIONS
        if "position" in fields:
            return self._choose(path, fields | {"send": ""}, option)
        second_thoughts = [self._chance.randrange(OPTIONS)] if self._chance.random() < CHANGES_OF_MIND else []
        for each in (*second_thoughts, option):
            fields["seen"] = self._choose(path, fields | {"autosave": ""}, each).headers["Seen"]
        button = {"go": str(number + 1)} if number < length else {"summary": ""}
        return self._send(path, fields | {"answer": str(option)} | button)

    def _choose(self, path: str, fields: dict[str, str], option: int) -> Reply:
        self._pause(self._chance.uniform(0.5, 1.5))
        reply = self._send(path, fields | {"answer": str(option)}, edited_at=time.monotonic())
        attempt, sent_at = path.split("/")[2], time.monotonic() - reply.seconds
        self._ledger.answers.append(
            Answer(attempt, fields["question"], option, "position" in fields, sent_at, reply.seconds)
        )
        return reply

    def _send(self, path: str, fields: dict[str, str], edited_at: float | None = None) -> Reply:
        def request() -> Reply:
            waited = {} if edited_at is None else {"waited": str(round(time.monotonic() - edited_at))}
            order = {"page": self._page, "request": str(next(self._requests))}
            return self._visitor.post(path, fields | waited | order, by_script=True)

        expected = 204 if "autosave" in fields else 200
        if self._chance.random() < self._lost_replies:
            self._insist(request, expected)
        return self._insist(request, expected)

    def _insist(self, request: Callable[[], Reply], *expected: int) -> Reply:
        while not self.gives_up:
            try:
                reply = request()
            except (OSError, HTTPException) as error:
                self._ledger.setbacks.append((NO_REPLY, type(error).__name__))
            else:
                if reply.status in expected:
                    return reply
                is_passing = reply.status >= 500 or reply.status == 429
                assert is_passing, f"a student got {reply.status}: {reply.headers}{reply.text}"
                self._ledger.setbacks.append((reply.status, reply.text))
            time.sleep(RETRY_SECONDS)
        raise Left


class Crowd:
    """The course's students, each in a thread, sitting quizzes in turn for the length of a `with` block.

    At its end, each waits for the reply to what they have sent, so the ledger holds all that the site should.
    """

    def __init__(
        self,
        port: int,
        course: Course,
        *,
        think_seconds: float = 2,
        quizzes: Sequence[str] = (),
        lost_replies: float = 0,
        ledger: Ledger | None = None,
    ) -> None:
        self.ledger = ledger or Ledger()
        self._think_seconds, self._leaving = think_seconds, threading.Event()
        self._quizzes = list(quizzes or (course.adaptive_quiz, course.full_test))
        self._visitors = [Visitor(port, cookies) for cookies in course.students]
        self._students = [
            Student(visitor, self.ledger, seed=at, pause=self._think, lost_replies=lost_replies)
            for at, visitor in enumerate(self._visitors)
        ]

    def __enter__(self) -> Self:
        self._threads = ThreadPoolExecutor(len(self._students))
        self._sittings = [self._threads.submit(self._study, at) for at in range(len(self._students))]
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        self._leaving.set()
        try:
            if failure is None:
                self.wait_until(lambda: all(sitting.done() for sitting in self._sittings))
        finally:
            for student in self._students:
                student.gives_up = True
            self._threads.shutdown()

    def wait_until(self, condition: Callable[[], object]) -> None:
        """A student who meets something unexpected ends the wait with that error."""

        def is_met() -> object:
            met = condition()
            for sitting in self._sittings:
                if sitting.done():
                    sitting.result()
            return met

        wait_until(is_met, 300)

    def answers_since(self, moment: float) -> int:
        """How many answers were both sent and acknowledged after this `time.monotonic`."""
        return sum(answer.sent_at > moment for answer in self.ledger.answers)

    def wait_for_answers(self, number: int) -> None:
        now = time.monotonic()
        self.wait_until(lambda: self.answers_since(now) >= number)

    def _think(self, share: float) -> None:
        if self._leaving.wait(share * self._think_seconds):
            raise Left

    def _study(self, at: int) -> None:
        first = at % len(self._quizzes)
        with closing(self._visitors[at]), suppress(Left):
            self._think(at / len(self._students))
            for quiz in cycle(self._quizzes[first:] + self._quizzes[:first]):
                self._students[at].sit(quiz)
