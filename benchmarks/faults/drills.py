"""The faults. Each step waits for something to be seen, never for a time, so a slow machine only makes it longer."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from uuid import UUID

import psutil

from benchmarks.faults import audit
from benchmarks.faults.disks import no_room
from benchmarks.site.course import Course, make_course
from benchmarks.site.processes import kill, wait_until
from benchmarks.site.servers import Site, running_site
from benchmarks.site.students import NO_REPLY, Crowd, Ledger
from benchmarks.site.visitors import Reply, Visitor

PATIENCE_SECONDS = 300
NOTHING_IS_LOST = "Nothing that the site had already accepted or shown as saved is lost."
AWAY, FULL = 503, 507
TRIES_TO_CATCH_A_TRAINING = 5


class Drill:
    """Each fault returns a line on what was seen. `is_short` also skips the wait for a dead worker's leases to end."""

    def __init__(self, site: Site, folder: Path, course: Course, *, is_short: bool) -> None:
        self.site, self.folder, self.course, self._is_short = site, folder, course, is_short
        self.database, self.ledger = audit.Database(site.env), Ledger()
        self.jobs: set[object] = set()
        self._unlearned: tuple[object] | None = None

    def kills(self) -> list[Callable[[], str]]:
        rest = [self.kill_redis, self.kill_postgresql] if self.site.postgresql else [self.kill_everything]
        return [self.kill_a_web_process, self.kill_a_worker_in_mid_training, *rest]

    def run(self, faults: list[Callable[[], str]]) -> None:
        """Students answer before, between and after the faults. Then the jobs are left to finish."""
        think_seconds, between = (0.6, 1) if self._is_short else (2, 3)
        self._crowd = Crowd(
            self.site.port, self.course, think_seconds=think_seconds, lost_replies=0.05, ledger=self.ledger
        )
        finished = len(self.ledger.finished_attempts)
        with self._crowd:
            self._crowd.wait_for_answers(between * len(self.course.students))
            for fault in faults:
                print(f"  {fault()}", flush=True)
                self._crowd.wait_for_answers(between * len(self.course.students))
            self._crowd.wait_until(lambda: len(self.ledger.finished_attempts) > finished)
        self._let_jobs_finish()

    def problems(self) -> list[str]:
        found = audit.problems(self.database, self.ledger, self.jobs)
        if self._unlearned == self._model():
            found.append("The training that was killed never gave a model.")
        unexplained = {
            status for status, page in self.ledger.setbacks if status != NO_REPLY and NOTHING_IS_LOST not in page
        }
        return found + [f"Students got an unexplained error {status}." for status in unexplained]

    def kill_a_web_process(self) -> str:
        before = self._web_processes()
        busiest = max(before, key=lambda process: len(self._sockets(process)))
        students = len(self._sockets(busiest)) - 1
        kill([busiest])
        wait_until(lambda: len(self._web_processes()) >= len(before), PATIENCE_SECONDS)
        return f"Killed a web process that held {students} connections."

    def kill_a_worker_in_mid_training(self) -> str:
        training = f"""
            SELECT state, progress, seat FROM jobs_job
            WHERE subject = '{self.course.untrained_quiz}' AND kind = 'assessment.learn' AND finished_at IS NULL
            ORDER BY state
        """

        def is_under_way_or_over() -> bool:
            return all(state == "running" and progress > 0 for state, progress, _ in self.database.run(training)[:1])

        for _ in range(TRIES_TO_CATCH_A_TRAINING):
            model = self._model()
            self._ask_to_learn(self.course.untrained_quiz)
            self._crowd.wait_until(is_under_way_or_over)
            for seat in [seat for state, _, seat in self.database.run(training) if state == "running"]:
                with self._worker_killed(seat):
                    # Read with the worker dead: it had reported progress, and had published nothing.
                    job, is_unpublished = self.database.run(training)[:1], self._model() == model
                if job and is_unpublished and job[0][0] == "running" and 0 < job[0][1] < 1:
                    self._unlearned = model
                    return f"Killed a worker {job[0][1]:.0%} through a training."
        raise AssertionError("Every training ended before its worker could be killed.")

    def kill_redis(self) -> str:
        assert self.site.redis
        self.site.redis.kill()
        killed_at = time.monotonic()
        self._ask_to_learn(self.course.full_test)
        self._crowd.wait_for_answers(2 * len(self.course.students))
        answers = self._crowd.answers_since(killed_at)
        self.site.redis.start_again()
        return f"Killed Redis. {answers} answers were sent and acknowledged while it was down."

    def kill_postgresql(self) -> str:
        assert self.site.postgresql
        self.database.close()
        self.site.postgresql.kill()
        refused = self._wait_for_setbacks(AWAY)
        with self._teacher() as teacher:
            _expect(teacher.get("/"), AWAY, NOTHING_IS_LOST)
        self.site.postgresql.start_again()
        return f"Killed PostgreSQL with all its processes. {refused} requests got the page that explains it."

    def kill_everything(self) -> str:
        """SQLite has no server, so this is its crash."""
        seats = self.database.run("SELECT seat FROM jobs_job WHERE state = 'running'")
        self.database.close()
        self.site.server.kill()
        self._wait_for_setbacks(NO_REPLY)
        self.site.server.start_again()
        for (seat,) in seats:
            self._end_leases_beside(seat)
        return "Killed `serve` with all its processes, and so every connection to SQLite."

    def fill_the_disk(self) -> str:
        picture = b"\x89PNG\r\n\x1a\n" + Random(len(self.ledger.answers)).randbytes(1_000_000)
        table = "student,Q1\n" + "".join(f"{UUID(int=Random(at).getrandbits(128))},1\n" for at in range(5000))
        editor = f"/courses/{self.course.id}/passages/new/"
        fields = {"title": "A picture", "media-description": "Noise", "media-place": "text", "attach": ""}
        with self._teacher() as teacher:
            send_picture = partial(teacher.upload, editor, fields, {"media-file": ("a.png", picture)})
            results = f"/quizzes/{self.course.full_test}/upload/"
            send_results = partial(teacher.upload, results, {}, {"file": ("a.csv", table.encode())})
            teacher.get(editor)
            # The server might drop the connection while it is idle.
            teacher.close()
            with no_room(self.site, self.folder):
                refused = self._wait_for_setbacks(FULL)
                _expect(send_picture(), FULL, "was not saved")
                _expect(send_results(), FULL, "was not saved")
                _expect(teacher.get("/"), 200, "Simulated course")
            _expect(send_results(), 302)
            page = _expect(send_picture(), 200)
            name = re.findall(r"media:(\w+\.png)", page.text)[0]
        stored = {file.name: file.read_bytes() for file in self.folder.glob("home/media/questions/*")}
        assert stored.get(name) == picture, "The picture was accepted, but is not stored whole."
        assert all(name.endswith(".png") for name in stored), "Part of the refused picture was left behind."
        how = "Filled a tmpfs" if self.folder.is_mount() else "Limited the size of files"
        return f"{how}. {refused} requests and two uploads were refused, and were taken once there was room."

    def _sockets(self, process: psutil.Process) -> list[object]:
        try:
            return [each for each in process.net_connections() if each.laddr and each.laddr.port == self.site.port]
        except psutil.Error:
            return []

    def _web_processes(self) -> list[psutil.Process]:
        return [process for process in self.site.server.family()[1:] if self._sockets(process)]

    @contextmanager
    def _worker_killed(self, seat: str) -> Iterator[None]:
        name = seat.partition("/")[0]
        if self.site.workers:
            self.site.workers[name].kill()
        else:
            # Of the children of `serve`, only the worker loads SciPy. It is replaced without our help.
            children = self.site.server.family()[1:]
            kill([each for each in children if any("/scipy/" in part.path for part in each.memory_maps())])
        yield
        self._end_leases_beside(seat)
        if self.site.workers:
            self.site.workers[name].start_again()

    def _end_leases_beside(self, seat: str) -> None:
        if self._is_short:
            worker = seat.rsplit("/", 2)[0]
            self.database.run(f"UPDATE jobs_job SET lease_ends_at = requested_at WHERE seat LIKE '{worker}/%'")

    def _model(self) -> tuple[object]:
        quiz = UUID(self.course.untrained_quiz).hex
        return (self.database.run(f"SELECT model_id FROM assessment_quiz WHERE activity_id = '{quiz}'")[0][0],)

    def _teacher(self) -> closing[Visitor]:
        return closing(Visitor(self.site.port, self.course.teacher))

    def _ask_to_learn(self, quiz: str) -> None:
        with self._teacher() as teacher:
            _expect(teacher.get(f"/quizzes/{quiz}/upload/"), 200)
            _expect(teacher.post(f"/quizzes/{quiz}/model/learn/", {}), 302)
        self._note_jobs()

    def _note_jobs(self) -> None:
        self.jobs |= {job for job, _, _ in self.database.run(audit.UNFINISHED_JOBS)}

    def _wait_for_setbacks(self, status: int) -> int:
        """Until there have been half as many as there are students."""
        earlier = len(self.ledger.setbacks)

        def count() -> int:
            return sum(each == status for each, _ in self.ledger.setbacks[earlier:])

        self._crowd.wait_until(lambda: 2 * count() >= len(self.course.students))
        return count()

    def _let_jobs_finish(self) -> None:
        self._note_jobs()
        # Some are set for ten minutes from now.
        self.database.run("UPDATE jobs_job SET start_at = requested_at WHERE state = 'waiting' AND subject <> ''")

        def are_over() -> bool:
            unfinished = self.database.run(audit.UNFINISHED_JOBS)
            return all(state == "failed" for job, _, state in unfinished if job in self.jobs)

        wait_until(are_over, PATIENCE_SECONDS)


def _expect(reply: Reply, status: int, words: str = "") -> Reply:
    assert reply.status == status and words in reply.text, f"Expected {status}, got {reply.status}: {reply.text}"
    return reply


@contextmanager
def drill_on_a_new_site(folder: Path, *, scaled_out: bool, students: int, is_short: bool) -> Iterator[Drill]:
    with running_site(folder, scaled_out=scaled_out, processes=2 if is_short else 3, workers=2) as site:
        course = make_course(site.env, students=students, questions=12 if is_short else 20)
        drill = Drill(site, folder, course, is_short=is_short)
        with closing(drill.database):
            yield drill
