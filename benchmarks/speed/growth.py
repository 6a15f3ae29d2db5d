"""Every job, page and download of the demo, with a class of 300 and of 3,000."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.site.processes import ROOT, environment

SMALL, LARGE = 300, 3000
SLOWEST = 10
# Below these, a ratio is mostly noise.
NOTICEABLE_MS, NOTICEABLE_SECONDS = 50, 1
# Sorting alone grows a little faster than its input.
ALLOWED_GROWTH = 1.5 * LARGE / SMALL


def _walk(students: int) -> dict[str, Any]:
    with TemporaryDirectory() as home:
        env = environment(Path(home), DJANGO_SETTINGS_MODULE="eduadapt.settings")
        command = [sys.executable, "-m", "benchmarks.speed.walk", str(students)]
        return dict(json.loads(subprocess.check_output(command, env=env, cwd=ROOT)))


def _milliseconds(costs: dict[str, Any]) -> dict[str, dict[str, float]]:
    timed = {kind: {name: cost["ms"] for name, cost in costs[kind].items()} for kind in ("pages", "downloads")}
    return timed | {"jobs": {name: 1000 * seconds for name, seconds in costs["jobs"].items()}}


def measure() -> dict[str, object]:
    small, large = _walk(SMALL), _walk(LARGE)
    before, after, growing = _milliseconds(small), _milliseconds(large), []
    for kind, times in after.items():
        print(f"The slowest {kind}, in ms with {SMALL} and {LARGE} students:")
        for name in sorted(times, key=times.__getitem__, reverse=True)[:SLOWEST]:
            print(f"{before[kind].get(name, 0):9.0f} {times[name]:9.0f}  {name}", flush=True)
        least = 1000 * NOTICEABLE_SECONDS if kind == "jobs" else NOTICEABLE_MS
        growing += [name for name, ms in times.items() if ms > max(least, ALLOWED_GROWTH * before[kind].get(name, ms))]
    queries = {
        name: (small["pages"].get(name, cost)["queries"], cost["queries"]) for name, cost in large["pages"].items()
    }
    return {
        "pages_walked": len(large["pages"]),
        "slowest_page_ms": max(after["pages"].values()),
        "growing_faster_than_the_class": growing,
        "more_queries_in_a_larger_class": {name: pair for name, pair in queries.items() if pair[1] > pair[0]},
    }
