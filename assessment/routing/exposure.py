"""How many students meet each question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from assessment.routing.calibration import simulate
from assessment.routing.interface import Grouping, Router
from assessment.routing.items import ItemModel
from assessment.routing.replay import replay

SIMULATED = 400


@dataclass(frozen=True)
class Exposure:
    students: int
    # By question: the share of students who met it, and the share who started with it.
    met: list[float]
    first: list[float]

    @classmethod
    def of(cls, routes: Sequence[Sequence[int]], questions: int) -> Self:
        """`routes` holds each student's questions, in order."""
        counts = Counter(each for route in routes for each in route), Counter(route[0] for route in routes if route)
        met, first = ([count[question] / len(routes) for question in range(questions)] for count in counts)
        return cls(len(routes), met, first)

    @classmethod
    def expected(cls, router: Router, model: ItemModel, grouping: Grouping) -> Self:
        replays = replay(router, simulate(model, SIMULATED), grouping=grouping)
        return cls.of([each.asked for each in replays], len(model.maxima))

    @property
    def first_questions(self) -> int:
        return sum(share > 0 for share in self.first)
