"""Fitted models as plain arrays. They are stored as JSON, and evaluated with NumPy alone."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from eduadapt.portraits.prediction.inputs import Matrix
from eduadapt.trees import Node
from eduadapt.trees.examples import Floats, Indices

# No history can show that anyone is surer than this to pass or fail.
SUREST = 0.998
PATHS_AT_ONCE = 100_000


def to_chance(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def to_log_odds(chances: Floats) -> Floats:
    chances = chances.clip(1 - SUREST, SUREST)
    return np.log(chances / (1 - chances))


@dataclass(frozen=True)
class Model(ABC):
    @abstractmethod
    def chances(self, matrix: Matrix) -> Floats: ...

    def splits(self) -> Indices:
        """The term that each split tests."""
        return np.array([], dtype=np.intp)

    def to_json(self) -> dict[str, Any]:
        return {each.name: np.asarray(getattr(self, each.name)).tolist() for each in fields(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: np.array(value) if isinstance(value, list) else value for name, value in data.items()})


@dataclass(frozen=True)
class Additive(Model):
    """Log-odds as a sum of ramps. Each follows one term from a low to a high value, and is flat beyond them."""

    terms: Indices
    lows: Floats
    highs: Floats
    slopes: Floats
    intercept: float

    def chances(self, matrix: Matrix) -> Floats:
        return to_chance(matrix[:, self.terms].clip(self.lows, self.highs) @ self.slopes + self.intercept)


@dataclass(frozen=True)
class Trees(Model):
    """Binary trees, with their nodes end to end. Their leaves add up to a chance or, if boosted, to log-odds."""

    roots: Indices
    terms: Indices  # by node; negative at a leaf
    values: Floats  # by node: the threshold, or the leaf's value
    children: Indices  # for node n: at 2n the child for values up to the threshold, at 2n + 1 the other
    is_boosted: bool
    intercept: float = 0.0

    def chances(self, matrix: Matrix) -> Floats:
        parts = np.array_split(matrix, 1 + len(matrix) * len(self.roots) // PATHS_AT_ONCE)
        sums = np.concatenate([self._sum_leaves(part) for part in parts]) + self.intercept
        return to_chance(sums) if self.is_boosted else sums

    def splits(self) -> Indices:
        return self.terms[self.terms >= 0]

    def _sum_leaves(self, matrix: Matrix) -> Floats:
        cells, sums = matrix.ravel(), np.zeros(len(matrix))
        rows, nodes = np.arange(len(matrix)).repeat(len(self.roots)), np.tile(self.roots, len(matrix))
        while len(nodes):
            terms = self.terms.take(nodes)
            if (ended := terms < 0).any():
                sums += np.bincount(rows[ended], self.values.take(nodes[ended]), len(matrix))
                going = np.flatnonzero(~ended)
                rows, nodes, terms = rows.take(going), nodes.take(going), terms.take(going)
            above = cells.take(rows * matrix.shape[1] + terms) > self.values.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        return sums


@dataclass(frozen=True)
class Branching(Model):
    """A tree of the shared learner, which gives each category a branch and shares out students with no value."""

    root: Node
    starts: Indices  # each column's first term
    is_number: Indices  # by column

    def chances(self, matrix: Matrix) -> Floats:
        return self.root.class_shares(whole_columns(matrix, self.starts, self.is_number))[:, 1]

    def splits(self) -> Indices:
        return self.starts[[node.split.column for node in self.root.walk() if node.split]]

    def to_json(self) -> dict[str, Any]:
        return {"root": self.root.to_json(), "starts": self.starts.tolist(), "is_number": self.is_number.tolist()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Node.from_json(data["root"]), np.array(data["starts"]), np.array(data["is_number"]))


def whole_columns(matrix: Matrix, starts: Indices, is_number: Indices) -> Floats:
    """Students × columns: the number, or the category's place, or NaN."""
    columns = [
        np.where(terms[:, 1:].any(axis=1), np.nan, terms[:, 0])
        if number
        else np.where(terms.max(axis=1) == 1, terms.argmax(axis=1), np.nan)
        for terms, number in zip(np.split(matrix, starts[1:], axis=1), is_number, strict=True)
    ]
    return np.array(columns, dtype=np.float64).T


KINDS: dict[str, type[Model]] = {"additive": Additive, "trees": Trees, "branching": Branching}


@dataclass(frozen=True)
class Mix:
    """How the chances of some models make one: a weighted sum of them or, with an intercept, of their log-odds."""

    weights: list[float]
    intercept: float | None = None

    def of(self, chances: list[Floats]) -> Floats:
        if self.intercept is None:
            mixed = np.array(self.weights) @ np.array(chances)
        else:
            mixed = to_chance(np.array(self.weights) @ to_log_odds(np.array(chances)) + self.intercept)
        return np.asarray(mixed.clip(1 - SUREST, SUREST))


@dataclass(frozen=True)
class Blend(Model):
    members: list[Model]
    mix: Mix

    def chances(self, matrix: Matrix) -> Floats:
        return self.mix.of([member.chances(matrix) for member in self.members])

    def splits(self) -> Indices:
        return np.concatenate([member.splits() for member in self.members])

    def to_json(self) -> dict[str, Any]:
        names = {kind: name for name, kind in KINDS.items()}
        return {"members": [[names[type(each)], each.to_json()] for each in self.members], "mix": vars(self.mix)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls([KINDS[name].from_json(member) for name, member in data["members"]], Mix(**data["mix"]))
