"""Back up the demo under load and restore it on the other database, both ways. Then time both commands.

Run it with `python -m benchmarks.backups`.
"""

import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import psutil
import psycopg

from benchmarks.site.contents import contents_of
from benchmarks.site.course import Course, make_course
from benchmarks.site.processes import EDUADAPT, environment, free_port, wait_until
from benchmarks.site.servers import postgresql_server, serving
from benchmarks.site.students import Crowd

STUDENTS, ANSWERS_MEANWHILE = 30, 100
BUILD_DEMO = """
from eduadapt.courses.demo import build_demo
from eduadapt.jobs.running import run_waiting_jobs
build_demo()
run_waiting_jobs()
"""
USUAL_MARKS, USUAL_FILES, FILE_BYTES = 100_000, 100, 200_000

Env = dict[str, str]


def run(env: Env, *arguments: str | Path) -> str:
    """Returns what the command cost."""
    start = time.monotonic()
    child = subprocess.Popen([*EDUADAPT, *arguments], env=env, stdout=subprocess.DEVNULL)
    peak = 0
    # The kernel's own figure for a child starts from its parent's size, so it is read from the running program.
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        time.sleep(0.02)
        peak = max(peak, psutil.Process(child.pid).memory_info().rss)
    _, child.returncode, usage = ended
    assert child.returncode == 0, arguments
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {time.monotonic() - start:.1f} s, {peak / 1e6:.0f} MB"


@contextmanager
def halted(processes: list[psutil.Process]) -> Iterator[None]:
    for process in processes:
        process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            process.send_signal(signal.SIGCONT)


def prove(source: Env, target: Env, course: Course, file: Path) -> None:
    """The site is halted until the backup has begun, which is the only way to know just what the file should hold."""
    with serving(source) as site, Crowd(site.port, course, think_seconds=0.3) as crowd:
        crowd.wait_for_answers(ANSWERS_MEANWHILE)
        with halted(site.server.family()):
            # PostgreSQL finishes what it was sent.
            time.sleep(1)
            expected = contents_of(source)
            backup = psutil.Popen([*EDUADAPT, "backup", file], env=source)
            wait_until(lambda: any(draft.stat().st_size for draft in file.parent.glob(".*.partial")))
            backup.send_signal(signal.SIGSTOP)
        with halted([backup]):
            assert not file.exists()
            crowd.wait_for_answers(ANSWERS_MEANWHILE)
        assert backup.wait() == 0
    run(target, "restore", file)
    found = contents_of(target)
    assert found.differences(expected) == []
    assert all(found.counters[table] >= last for table, last in expected.counters.items())
    print(
        f"Equal: {len(found.tables)} tables, {sum(map(len, found.tables.values())):,} rows, {len(found.files)} files."
        f" At least {ANSWERS_MEANWHILE} answers were stored during the backup,"
        f" and {len(crowd.ledger.setbacks)} requests had to be sent again."
    )


def add_marks(env: Env, count: int) -> None:
    """Copies of the demo's, until there are so many."""
    with closing(sqlite3.connect(Path(env["EDUADAPT_HOME"], "eduadapt.sqlite3"))) as database, database:
        names = "SELECT group_concat(name) FROM pragma_table_info('assessment_mark') WHERE NOT pk"
        [columns] = database.execute(names).fetchone()
        while (lacking := count - database.execute("SELECT count(*) FROM assessment_mark").fetchone()[0]) > 0:
            copies = f"INSERT INTO assessment_mark ({columns}) SELECT {columns} FROM assessment_mark LIMIT ?"
            database.execute(copies, [lacking])


def add_files(env: Env, count: int) -> None:
    folder = Path(env["EDUADAPT_HOME"], "media", "simulated")
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / str(number)).write_bytes(Random(number).randbytes(FILE_BYTES))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, postgresql_server(free_port()) as server:
        folder = Path(scratch)

        def on_postgresql(name: str) -> Env:
            with psycopg.connect(f"{server.url}/postgres", autocommit=True) as control:
                control.execute(f"CREATE DATABASE {name}")
            return environment(folder / name, DATABASE_URL=f"{server.url}/{name}")

        demo, moved, file = environment(folder / "demo"), on_postgresql("moved"), folder / "backup.zip"
        run(demo, "migrate")
        run(demo, "shell", "-c", BUILD_DEMO)
        add_files(demo, 10)
        course = make_course(demo, students=STUDENTS)
        print("SQLite to PostgreSQL")
        prove(demo, moved, course, folder / "there.zip")
        print("PostgreSQL to SQLite")
        prove(moved, environment(folder / "back"), course, folder / "back.zip")

        for size in (1, 10):
            add_marks(demo, size * USUAL_MARKS)
            add_files(demo, size * USUAL_FILES)
            print(f"Demo, {size * USUAL_MARKS:,} marks and {size * USUAL_FILES:,} files of {FILE_BYTES:,} bytes")
            large = on_postgresql(f"size{size}")
            print("  backup, SQLite:", run(demo, "backup", file))
            print("  restore, PostgreSQL:", run(large, "restore", file))
            print("  backup, PostgreSQL:", run(large, "backup", file))
            print("  restore, SQLite:", run(environment(folder / f"sqlite{size}"), "restore", file))


if __name__ == "__main__":
    main()
