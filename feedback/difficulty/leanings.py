"""Correct each document's topics by who finds it hard: collaborative topic regression (Wang and Blei, 2011).

A text that only those weak in statistics find hard is about statistics, whatever its words suggest. It may lean away
from its mixture along a few axes, those on which learners' strengths differ most.
"""

import numpy as np

from feedback.difficulty.model import TOPICS, held_variance
from feedback.difficulty.records import Array, Indices

MOST_AXES = 4
LEANING_VARIANCE = 0.02


def main_axes(covariance: Array) -> Array:
    """(axes, topics), from the covariance of traits. Each adds up to zero, so that a mixture still adds up to one."""
    topics = len(covariance[TOPICS])
    centring = np.eye(topics) - 1 / max(topics, 1)
    _, vectors = np.linalg.eigh(centring @ covariance[TOPICS, TOPICS] @ centring)
    return vectors.T[:0:-1][:MOST_AXES]


class Leanings:
    def __init__(self, axes: Array, places: Indices) -> None:
        """`places` numbers each rating's document."""
        self.axes, self.places, self.variance = axes, places, LEANING_VARIANCE
        self.of_documents = np.zeros((places.max() + 1, len(axes)))
        self.by_others = self.of_documents[places]  # for each rating, from all its document's other ratings

    def learn(self, strengths: Array, surprises: Array, precisions: Array) -> None:
        """For each rating, from the learner's other ratings: their strength on each axis, and how far it was missed."""
        eased = (self.by_others * strengths).sum(axis=1) - surprises
        weighted = strengths * precisions[:, None]
        firmness = np.tile(np.eye(len(self.axes)) / self.variance, (len(self.of_documents), 1, 1))
        np.add.at(firmness, self.places, weighted[:, :, None] * strengths[:, None, :])
        pulls = np.zeros_like(self.of_documents)
        np.add.at(pulls, self.places, weighted * eased[:, None])
        covariances = np.linalg.inv(firmness)
        self.of_documents = np.einsum("dab,db->da", covariances, pulls)

        fitted = self.of_documents[self.places]
        influence = np.einsum("rab,rb->ra", covariances[self.places], weighted)
        missed = (eased - (fitted * strengths).sum(axis=1)) / (1 - (influence * strengths).sum(axis=1))
        self.by_others = fitted - influence * missed[:, None]
        seen = self.of_documents.size - np.einsum("daa->", covariances) / self.variance
        self.variance = held_variance(np.square(self.of_documents).sum(), seen, LEANING_VARIANCE)
