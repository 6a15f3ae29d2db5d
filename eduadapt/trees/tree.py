"""A decision tree. Nothing here recurses, so a tree may be of any depth."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eduadapt.trees.examples import Examples, Floats, Indices

# Rows, and how much of each: a row with a missing value is shared between branches. None means all of each.
Portion = tuple[Indices, Floats | None]


@dataclass(frozen=True)
class Split:
    """A test of one column. With a threshold, values up to it take branch 0; without, each category has a branch."""

    column: int
    threshold: float | None = None
    branch_count: int = 2

    def divide(self, features: Floats, portion: Portion, shares: Floats | None = None) -> list[Portion]:
        """Send rows down the branches. Rows that fit none are divided by `shares`, or else as the other rows are."""
        rows, weights = portion
        values = features[:, self.column][rows]
        if self.threshold is None:
            takers = [values == category for category in range(self.branch_count)]
        else:
            takers = [values <= self.threshold, values > self.threshold]
        taken = [rows[taker] for taker in takers]
        if sum(map(len, taken)) == len(rows):
            return [(part, None if weights is None else weights[t]) for part, t in zip(taken, takers, strict=True)]

        weights = np.ones(len(rows)) if weights is None else weights
        fits = np.array(takers)
        sizes = fits @ weights if shares is None else shares
        sizes = sizes if sizes.any() else np.ones(self.branch_count)
        fractions = np.where(fits.any(axis=0), fits, sizes[:, None] / sizes.sum())
        return [(rows[part > 0], part[part > 0]) for part in fractions * weights]


@dataclass(eq=False)
class Node:
    """A tree, or part of one. `weights` holds how many training rows of each class reached it."""

    weights: Floats
    split: Split | None = None
    children: list["Node"] = field(default_factory=list, repr=False)

    def walk(self) -> Iterator["Node"]:
        """Every node, each before its children, first branches first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def route(self, examples: Examples, portion: Portion) -> Iterator[tuple["Node", Portion]]:
        """Every node that some of these training rows reach, with those rows."""
        waiting = [(self, portion)]
        while waiting:
            node, portion = waiting.pop()
            yield node, portion
            if node.split:
                parts = node.split.divide(examples.features, portion)
                waiting.extend(pair for pair in zip(node.children, parts, strict=True) if len(pair[1][0]))

    def class_shares(self, features: ArrayLike) -> Floats:
        """Rows × classes: the make-up of each row's leaf. A missing value or unseen category blends the branches."""
        table = np.asarray(features, dtype=np.float64)
        shares = np.zeros((len(table), len(self.weights)))
        # A branch that no training row took speaks with its parent's weights.
        waiting: list[tuple[Node, Portion, Floats]] = [(self, (np.arange(len(table)), None), np.ones(shares.shape[1]))]
        while waiting:
            node, (rows, fractions), inherited = waiting.pop()
            weights = node.weights if node.weights.any() else inherited
            if node.split is None:
                shares[rows] += (1 if fractions is None else fractions[:, None]) * weights / weights.sum()
            elif len(rows):
                sizes = np.array([child.weights.sum() for child in node.children])
                parts = node.split.divide(table, (rows, fractions), sizes)
                waiting.extend((child, part, weights) for child, part in zip(node.children, parts, strict=True))
        return shares

    def to_json(self) -> list[dict[str, Any]]:
        """A flat list in walking order, since JSON parsers limit nesting."""
        return [{"weights": node.weights.tolist(), **(vars(node.split) if node.split else {})} for node in self.walk()]

    @classmethod
    def from_json(cls, data: list[dict[str, Any]]) -> "Node":
        built: list[Node] = []
        for item in reversed(data):
            node = cls(np.array(item["weights"], dtype=np.float64))
            if "column" in item:
                node.split = Split(item["column"], item["threshold"], item["branch_count"])
                node.children = [built.pop() for _ in range(node.split.branch_count)]
            built.append(node)
        return built.pop()
