"""Time the product on real servers, and end with one line of JSON. docs/figures.md explains each figure.

python -m benchmarks.speed [sqlite] [postgresql] [starting] [growth]
"""

import argparse
import json
from collections.abc import Callable, Mapping
from functools import partial

from benchmarks.speed import classroom, growth, starting


def _classroom(database: str) -> dict[str, float]:
    figures = classroom.measure(scaled_out=database == "postgresql")
    return {f"{name}_{database}": value for name, value in figures.items()}


PARTS: dict[str, Callable[[], Mapping[str, object]]] = {
    "sqlite": partial(_classroom, "sqlite"),
    "postgresql": partial(_classroom, "postgresql"),
    "starting": starting.measure,
    "growth": growth.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"{', '.join(unknown)} is not one of {', '.join(PARTS)}")
    figures: dict[str, object] = {}
    for part in parts:
        for name, value in PARTS[part]().items():
            figures[name] = value
            print(f"{name}: {value}", flush=True)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
