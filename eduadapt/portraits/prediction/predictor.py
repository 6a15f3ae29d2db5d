"""A trained model at work: each student's chance of passing, and what lowers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eduadapt.portraits.prediction.cells import Cell, count_meanings
from eduadapt.portraits.prediction.inputs import Encoding, Inputs
from eduadapt.portraits.prediction.models import Blend, to_log_odds
from eduadapt.portraits.prediction.report import Report

# In log-odds. Anything less is more likely noise than a reason.
LEAST_COST = 0.03


@dataclass(frozen=True)
class Predictor:
    """Columns that it never saw are ignored, and one that is absent counts as empty."""

    encoding: Encoding
    model: Blend
    telling: list[str]  # the columns that may be given as reasons

    def predict(self, inputs: Inputs) -> list[float]:
        """Each student's chance of passing."""
        return list(self.model.chances(self.encoding.encode(inputs)).tolist())

    def reasons(self, inputs: Inputs) -> list[list[str]]:
        """For each student of a whole class, the columns where its usual value would help them, the costliest first."""
        matrix = self.encoding.encode(inputs)
        own = to_log_odds(self.model.chances(matrix))
        costs = np.zeros((inputs.students, len(self.telling)))
        for column, name in enumerate(self.telling):
            places, has_numbers = self.encoding.places[name], self.encoding.has_numbers(name)
            typical = self.encoding.encode_column(name, [_typical(inputs.cells(name), has_numbers)])
            rows = np.flatnonzero((matrix[:, places] != typical).any(axis=1))
            changed = matrix[rows]
            changed[:, places] = typical
            costs[rows, column] = to_log_odds(self.model.chances(changed)) - own[rows]
        return [
            [self.telling[column] for column in np.argsort(-row, kind="stable") if row[column] >= LEAST_COST]
            for row in costs
        ]

    def to_json(self) -> dict[str, Any]:
        return {"encoding": self.encoding.to_json(), "model": self.model.to_json(), "telling": self.telling}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Encoding.from_json(data["encoding"]), Blend.from_json(data["model"]), data["telling"])


@dataclass(frozen=True)
class Training:
    """Store the parts apart: the report is a few kilobytes, and the predictor may be megabytes."""

    predictor: Predictor
    report: Report
    held_out: list[float | None]  # each past student's chance by a model that had not seen them; None with no outcome

    def to_json(self) -> dict[str, Any]:
        return {"predictor": self.predictor.to_json(), "report": self.report.to_json(), "held_out": self.held_out}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Predictor.from_json(data["predictor"]), Report.from_json(data["report"]), data["held_out"])


def _typical(cells: Sequence[Cell], has_numbers: bool) -> Cell:
    counts = count_meanings(cells)
    counts.pop(None, None)
    if has_numbers and (numbers := [value for value in counts.elements() if isinstance(value, float)]):
        return float(np.median(numbers))
    return min(counts, key=lambda value: (-counts[value], str(value)), default=None)
