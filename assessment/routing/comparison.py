"""How well each method placed students that it was not trained on."""

from dataclasses import asdict, dataclass
from typing import Any, Self

# Complete results needed: two to test on in each of the ten folds.
MINIMUM_TO_COMPARE = 20


@dataclass(frozen=True)
class MethodScore:
    """Agreement with the full test, its 90% interval, the mean length, and counts by [full-test band][placed band]."""

    agreement: float
    low: float
    high: float
    questions: float
    confusion: list[list[int]]


@dataclass(frozen=True)
class Comparison:
    students: int
    # The agreement of asking nothing, and naming the commonest band.
    baseline: float
    methods: dict[str, MethodScore]
    # The adaptive method's (mean questions, agreement), by rising length.
    curve: list[tuple[float, float]]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"curve": [list(point) for point in self.curve]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        methods = {name: MethodScore(**score) for name, score in data["methods"].items()}
        return cls(data["students"], data["baseline"], methods, [(length, agreed) for length, agreed in data["curve"]])
