"""Simulated libraries and learners, whose true difficulties are known."""

from dataclasses import dataclass

import numpy as np

from feedback.difficulty import MEASURES, Documents, Ratings


@dataclass
class Readers:
    documents: Documents
    ratings: Ratings
    felt: np.ndarray  # (learners, documents), without noise
    noise: float

    def stars(self, felt, random):
        return np.round(felt + random.normal(0, self.noise, np.shape(felt))).clip(1, 5).astype(int)


def library(count, topics, random):
    mixtures = random.dirichlet(np.full(topics, 0.8 / topics), count).astype(np.float32)
    readability = 0.7 * (random.normal(size=(count, 1)) + random.normal(size=(count, len(MEASURES))))
    return Documents(np.arange(count) * 3 + 100, readability, mixtures)


def readers(
    learners=40,
    history=15,
    documents=60,
    topics=4,
    *,
    seed=0,
    noise=0.5,
    strength=0.7,
    own=0.5,
    topic_spread=0.4,
    fields=None,
):
    """Topics fall into `fields`, and a learner has one strength in each field."""
    random = np.random.default_rng(seed)
    texts = library(documents, topics, random)
    difficulty = texts.readability @ [0.3, 0.1, 0.1, 0] + texts.mixtures @ random.normal(0, topic_spread, topics)
    difficulty += random.normal(0, own, documents)
    strengths = random.normal(0, strength, (learners, topics))[:, np.arange(topics) % (fields or topics)]
    felt = 3.2 + difficulty - random.normal(0, 0.7, (learners, 1)) - strengths @ texts.mixtures.T
    found = Readers(texts, Ratings.of([]), felt, noise)
    who = np.repeat(np.arange(learners), history)
    what = np.concatenate([random.choice(documents, history, replace=False) for _ in range(learners)])
    found.ratings = Ratings(who, what, found.stars(felt[who, what], random), np.arange(len(who), dtype=float))
    return found
