"""Run the fault test in full: `python -m benchmarks.faults`. It ends with status 1 if anything was lost."""

import argparse
import sys
import time

from benchmarks.faults.disks import private_folder
from benchmarks.faults.drills import drill_on_a_new_site

# Whether each is scaled out, whether its disk fills, and whether that is a tmpfs.
RUNS = {
    "embedded": (False, False, False),
    "scaled-out": (True, False, False),
    "embedded-full-disk": (False, True, True),
    "embedded-size-limit": (False, True, False),
    "scaled-out-full-disk": (True, True, True),
}


def run(name: str, students: int) -> list[str]:
    (scaled_out, fills, as_small_disk), began = RUNS[name], time.monotonic()
    print(f"\n{name}, {students} students", flush=True)
    with private_folder(as_small_disk=as_small_disk) as folder:
        if as_small_disk and not folder.is_mount():
            print("  Skipped: mounting a tmpfs is not allowed here.")
            return []
        with drill_on_a_new_site(folder, scaled_out=scaled_out, students=students, is_short=False) as drill:
            try:
                drill.run([drill.fill_the_disk] if fills else drill.kills())
            except AssertionError:
                print(drill.site.server.output[-5000:])
                raise
            answers, problems = drill.ledger.answers, drill.problems()
            [(jobs, again)] = drill.database.run(
                "SELECT count(*), count(*) FILTER (WHERE tries > 1) FROM jobs_job WHERE state = 'done'"
            )
    lines = [
        f"{len(answers)} answers acknowledged, {sum(answer.is_final for answer in answers)} of them adaptive.",
        f"{len(drill.ledger.finished_attempts)} attempts finished. {len(drill.ledger.setbacks)} requests failed.",
        f"{jobs} jobs finished, {again} of them after more than one try.",
        *problems,
        f"{len(problems)} problems, in {time.monotonic() - began:.0f} s.",
    ]
    print(*(f"  {line}" for line in lines), sep="\n", flush=True)
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--only", choices=RUNS, action="append")
    options = parser.parse_args()
    problems = [problem for name in options.only or RUNS for problem in run(name, options.students)]
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
