"""How long people wait for `serve` and `demo`, from the command to the first page."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.site.processes import EDUADAPT, RUNNING, environment, free_port, started
from benchmarks.site.visitors import Visitor

STARTS = 3


def _seconds(command: str, home: Path) -> float:
    port, began = free_port(), time.perf_counter()
    with started([*EDUADAPT, command, "--port", str(port)], until=RUNNING, env=environment(home)):
        assert Visitor(port, {}).get("/sign-in/").status == 200
        return round(time.perf_counter() - began, 2)


def measure() -> dict[str, float]:
    with TemporaryDirectory() as folder:
        homes = [Path(folder, str(number)) for number in range(STARTS)]
        return {
            "first_serve_s": median(_seconds("serve", home) for home in homes),
            "serve_s": median(_seconds("serve", home) for home in homes),
            "demo_s": _seconds("demo", homes[0]),
        }
