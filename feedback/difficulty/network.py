"""The paper's learner model (Markus and Westerhout, 2011): a neural network from topic mixture to rating."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from feedback.difficulty.records import EASIEST, HARDEST, JUST_RIGHT, Array, Documents, Ratings, ages

HALF_LIFE = 50


@dataclass(frozen=True)
class Network:
    """One learner's. It is personal data, and valid only with the topic model whose mixtures it was trained on."""

    hidden_weights: Array  # (topics, units)
    hidden_biases: Array
    output_weights: Array  # (units,)
    output_bias: float
    learnt_until: float  # the time of the latest rating that it learnt from

    def to_json(self) -> dict[str, Any]:
        rounded = {name: np.round(value, 5).tolist() for name, value in vars(self).items()}
        return rounded | {"learnt_until": self.learnt_until}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        values: dict[str, Any] = {name: np.array(value)[()] for name, value in data.items()}
        return cls(**values)

    def predict(self, mixtures: Array) -> Array:
        hidden = np.tanh(mixtures @ self.hidden_weights.astype(mixtures.dtype) + self.hidden_biases.astype(np.float32))
        stars: Array = (JUST_RIGHT + hidden @ self.output_weights + self.output_bias).clip(EASIEST, HARDEST)
        return stars

    def shift(self, documents: Documents, ratings: Ratings) -> float:
        """How far the ratings made since training move every prediction, until the network is trained again."""
        new = ratings.times > self.learnt_until
        if not new.any():
            return 0.0
        errors = ratings.stars - self.predict(documents.mixtures[ratings.documents])
        return float(np.average(errors * new, weights=discounts(ratings)))


def discounts(ratings: Ratings) -> Array:
    return 0.5 ** (ages(ratings.times) / HALF_LIFE)
