"""What the learner models read: documents and ratings, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Indices = NDArray[np.integer]

# The columns of a document's readability. Each is near 0 for ordinary prose, and about 1 for a clearly harder text.
MEASURES = ("rare words", "long sentences", "long words", "varied words")
EASIEST, JUST_RIGHT, HARDEST = 1, 3, 5
# People also change while they rate nothing, so this much time ages a rating as one later rating does.
SECONDS_PER_AGE = 3 * 24 * 3600


@dataclass(frozen=True)
class Documents:
    """A library's documents, one to a row, in any order. They need not be those that a model was trained on."""

    ids: NDArray  # (documents,) integers or strings
    readability: Array  # (documents, MEASURES), from `readability.measure`
    mixtures: Array  # (documents, topics), best as float32. A row adds up to 1, or to 0 if its topics are unknown.


@dataclass(frozen=True)
class Ratings:
    """The ratings that stand, oldest first: at most one for a learner and a document, and none withdrawn."""

    learners: Indices  # any whole numbers
    documents: Indices  # rows of `Documents`, not ids
    stars: Indices  # 1 is too easy, 3 just right, 5 too hard
    times: Array  # as from `datetime.timestamp()`

    @classmethod
    def of(cls, rows: Iterable[tuple[int, int, int, float]]) -> Self:
        """From (learner, document's row, stars, time), in any order. Equal times keep their order."""
        table = np.array(list(rows), dtype=float).reshape(-1, 4)
        table = table[np.argsort(table[:, 3], kind="stable")]
        return cls(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2].astype(int), table[:, 3])

    def __len__(self) -> int:
        return len(self.stars)

    def __getitem__(self, which: NDArray | slice) -> Self:
        return type(self)(self.learners[which], self.documents[which], self.stars[which], self.times[which])


@dataclass(frozen=True)
class Elsewhere:
    """One learner's ratings in other libraries, in any order. They tell of the learner's level, and of no topic."""

    readability: Array  # (ratings, MEASURES) of the documents rated
    stars: Indices
    times: Array


def by_learner(learners: Indices) -> dict[int, Indices]:
    """The positions at which each learner stands, in order."""
    order = np.argsort(learners, kind="stable")
    distinct, starts = np.unique(learners[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts)[1:], strict=True))


def ages(times: Array) -> Array:
    """How far each of a learner's ratings, oldest first along the last axis, lies behind their latest."""
    later = np.arange(times.shape[-1])[::-1]
    return later + (times[..., -1:] - times) / SECONDS_PER_AGE
