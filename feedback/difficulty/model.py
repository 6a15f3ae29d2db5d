"""The shared model: what a library's ratings say about its documents, and about how learners differ.

    felt = 3 + wording + the topics' difficulty + the document's own part - the learner's traits + noise

The stars are what is felt, rounded and kept between 1 and 5. A learner's traits are their level, their ease with hard
wording, and their strength in each topic. The traits wander, so an old rating says less about today's.
"""

import io
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from feedback.difficulty.records import MEASURES, Array, Documents

METHODS = ("shared", "network")
# Nothing is learnt from fewer, which leaves five others if the reader is one of them.
FEWEST_RATERS = 6
# The columns of a learner's traits.
LEVEL, WORDING, TOPICS = 0, 1, slice(2, None)
# Stars for each step of `MEASURES`. Word frequency and sentence length carry most readability formulas, in this order.
WORDING_WEIGHTS = (0.25, 0.2, 0.1, 0.03)
GROWTH_AGE = 100
IMAGINARY_OBSERVATIONS = 4


@dataclass(frozen=True)
class Model:
    """Valid only with the topic model whose mixtures it was trained on. All figures are in stars."""

    baseline: float  # how far above "just right" an average learner finds an ordinary text
    wording_weights: Array  # (MEASURES,)
    topic_difficulty: Array  # (topics,) for an average learner, wording aside
    rated_ids: NDArray  # sorted: the documents that anyone has rated
    thin_ids: NDArray  # those with too few raters for a reader to be told what they found
    own_parts: Array  # what their ratings add to their wording and topics
    own_variances: Array
    axes: Array  # (axes, topics)
    leanings: Array  # (rated documents, axes): how far their ratings move their mixtures
    unrated_variance: float  # of the own part of any other document
    trait_covariance: Array  # (2 + topics, 2 + topics) between learners
    drift: float  # the share of that covariance which each step of age adds
    growth: float  # how much harder things felt long ago
    noise: float  # the variance of one rating
    learnt_until: float  # the time of the latest rating that it learnt from

    @classmethod
    def untrained(cls, topics: int) -> Self:
        """What holds before anyone has rated: it orders texts by their wording. `topics` may be 0."""
        return cls(
            baseline=0.0,
            wording_weights=np.array(WORDING_WEIGHTS),
            topic_difficulty=np.zeros(topics),
            rated_ids=np.zeros(0, dtype=int),
            thin_ids=np.zeros(0, dtype=int),
            own_parts=np.zeros(0),
            own_variances=np.zeros(0),
            axes=np.zeros((0, topics)),
            leanings=np.zeros((0, 0)),
            unrated_variance=0.2,
            trait_covariance=np.diag([0.6, 0.1, *[0.5] * topics]),
            drift=0.005,
            growth=0.0,
            noise=0.35,
            learnt_until=-np.inf,
        )

    def to_bytes(self) -> bytes:
        """Plain arrays in NumPy's npz format."""
        file = io.BytesIO()
        np.savez(file, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(**{field.name: arrays[field.name][()] for field in fields(cls)})

    def wording(self, readability: Array) -> Array:
        return readability.reshape(-1, len(MEASURES)) @ self.wording_weights

    def own(self, documents: Documents) -> tuple[Array, Array, Array, NDArray[np.bool_]]:
        """Each document's own part, its variance, its leanings, and whether they were learnt from ratings."""
        count = len(documents.ids)
        parts, variances = np.zeros(count), np.full(count, self.unrated_variance)
        leanings, rated = np.zeros((count, len(self.axes))), np.isin(documents.ids, self.rated_ids)
        places = np.searchsorted(self.rated_ids, documents.ids[rated])
        parts[rated], variances[rated] = self.own_parts[places], self.own_variances[places]
        leanings[rated] = self.leanings[places]
        return parts, variances, leanings, rated


def demands(wording: Array, mixtures: Array) -> Array:
    """(documents, 2 + topics): how much each document draws on each of a learner's traits."""
    return np.hstack([np.ones((len(wording), 1)), wording[:, None], mixtures], dtype=mixtures.dtype)


def staleness(ages: Array) -> Array:
    """The share of `Model.growth` that came after a rating of each age."""
    return 1 - np.exp(-ages / GROWTH_AGE)


def shared_ages(ages: Array) -> Array:
    """(..., ratings, ratings): for how long the traits have wandered since both of two ratings."""
    return np.minimum(ages[..., :, None], ages[..., None, :])


def held_variance(squares: float, observations: float, untrained: float) -> float:
    """MacKay's (1992) fixed point, held to the untrained value so that a small class changes it little."""
    return float((squares + IMAGINARY_OBSERVATIONS * untrained) / (observations + IMAGINARY_OBSERVATIONS))


def invert(covariance: Array, variances: Array) -> Array:
    """The precision of a learner's ratings, from what their traits share and what is each rating's own."""
    return np.linalg.inv(covariance + variances[..., None] * np.eye(variances.shape[-1]))
