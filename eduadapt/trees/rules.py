"""Ripple-down rules: a default class with nested exceptions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eduadapt.trees.examples import Floats, Indices


@dataclass(frozen=True)
class Condition:
    """A column is at most, or else above, a threshold. A missing value is neither."""

    column: int
    at_most: bool
    threshold: float

    def met_by(self, features: Floats, rows: Indices) -> NDArray[np.bool_]:
        values = features[:, self.column][rows]
        return values <= self.threshold if self.at_most else values > self.threshold


def meeting_all(conditions: tuple[Condition, ...], features: Floats, rows: Indices) -> NDArray[np.bool_]:
    met = np.ones(len(rows), dtype=bool)
    for condition in conditions:
        met &= condition.met_by(features, rows)
    return met


@dataclass(frozen=True)
class Rule:
    """Rows that meet the conditions get the label, unless an exception takes them; the first that can, does.

    `counts` holds how many training rows of each class the rule took, its exceptions' rows included.
    The outermost rule has no conditions.
    """

    conditions: tuple[Condition, ...]
    label: int
    counts: tuple[int, ...]
    exceptions: tuple["Rule", ...] = ()

    def predict(self, features: ArrayLike) -> Indices:
        """The label of each row, given that this rule took it."""
        table = np.asarray(features, dtype=np.float64)
        labels = np.full(len(table), self.label, dtype=np.intp)
        rows = np.arange(len(table))
        for exception in self.exceptions:
            met = meeting_all(exception.conditions, table, rows)
            labels[rows[met]] = exception.predict(table[rows[met]])
            rows = rows[~met]
        return labels

    def to_json(self) -> dict[str, Any]:
        return {
            "conditions": [[each.column, each.at_most, each.threshold] for each in self.conditions],
            "label": self.label,
            "counts": list(self.counts),
            "exceptions": [exception.to_json() for exception in self.exceptions],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Rule":
        conditions = tuple(Condition(*each) for each in data["conditions"])
        return cls(conditions, data["label"], tuple(data["counts"]), tuple(map(cls.from_json, data["exceptions"])))
