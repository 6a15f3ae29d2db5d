"""Time the import of a table of facts, on simulated students.

    python -m benchmarks.tables [--past 30000] [--columns 50]

Pages are called through Django's test client, on a new SQLite database, and the times are CPU times.
"""

import argparse
import random
from collections.abc import Callable

from benchmarks.measuring import new_course, new_site, peak_mb, timed


def simulated_file(students: int, columns: int) -> bytes:
    chance = random.Random(0)
    kinds: list[Callable[[], str]] = [
        lambda: f"{chance.gauss(60, 15):.2f}",
        lambda: str(chance.randrange(21)),
        lambda: chance.choice(["north", "south", "east", "NA"]),
    ]
    lines = [",".join(["student", *(f"fact {at}" for at in range(columns)), "passed"])]
    for student in range(students):
        cells = (kinds[at % len(kinds)]() for at in range(columns))
        lines.append(",".join([f"s{student}", *cells, chance.choice(["yes", "no"])]))
    return "\n".join(lines).encode()


def time_import(about: str, students: int, columns: int) -> str:
    from django.core.files.uploadedfile import SimpleUploadedFile

    from eduadapt.jobs.models import Job
    from eduadapt.jobs.running import Run
    from eduadapt.portraits.queries.tables import IMPORT_TABLES, tables_of
    from eduadapt.portraits.tasks.tables import import_tables

    course, client = new_course()
    sent = {"about": about, "file": SimpleUploadedFile("facts.csv", simulated_file(students, columns))}
    previewing, page = timed(lambda: client.post(f"/courses/{course.pk}/tables/", sent, follow=True))
    answers = {f"keep-{at}": "on" for at in range(columns + 1)}
    answers |= {"when": "0"} if about == "past" else {"when": "2020-01-01", "add": "on"}
    confirming, _page = timed(lambda: client.post(page.request["PATH_INFO"], answers))
    jobs = Job.objects.filter(kind=IMPORT_TABLES, subject=course.pk)
    jobs.update(state=Job.State.RUNNING, seat=str(course.pk))
    working, _none = timed(lambda: import_tables(Run(jobs.get())))
    return (
        f"{tables_of(course).get().students} students ({about}) × {columns}: preview {previewing:.2f} s, "
        f"confirm {confirming:.2f} s, worker {working:.2f} s; peak so far {peak_mb():.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--past", type=int, default=30_000)
    parser.add_argument("--columns", type=int, default=50)
    options = parser.parse_args()
    with new_site():
        for about, students in (("class", 300), ("class", 3000), ("past", options.past)):
            print(time_import(about, students, options.columns), flush=True)


if __name__ == "__main__":
    main()
