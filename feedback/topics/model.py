"""A fitted model as plain arrays, and what can be read from it with NumPy alone."""

import io
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SALIENT_TERMS = 10
# How far a salient term must be the topic's own, rather than merely frequent in it.
DISTINCTNESS = 0.4
# A term with less use than this in a topic is only a trace.
LEAST_USE = 0.5
SAME_TOPIC = 0.6


class TopicError(ValueError):
    """Topics cannot be found as asked. The message is for the user."""


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Topics are numbered from 0, the largest first. There is always at least one, though it may have no terms."""

    language: str
    # Lemmas in lower case, as `lemmas.lemmas` gives them.
    vocabulary: tuple[str, ...]
    # (topics, vocabulary): how much of each lemma's use belongs to each topic.
    counts: Floats

    @property
    def topics(self) -> int:
        return len(self.counts)

    def salient_terms(self, count: int = SALIENT_TERMS) -> list[list[str]]:
        """For each topic, up to `count` lemmas that are frequent in it and rare in the others, the best first."""
        # The same order as Sievert and Shirley's relevance (2014).
        scores = self.counts / self.counts.sum(axis=0).clip(1e-9) ** DISTINCTNESS
        return [
            [self.vocabulary[term] for term in np.argsort(-row, kind="stable")[:count] if used[term] >= LEAST_USE]
            for row, used in zip(scores, self.counts, strict=True)
        ]

    def to_bytes(self) -> bytes:
        """An .npz file with no pickles, for a BinaryField."""
        file = io.BytesIO()
        np.savez_compressed(
            file, language=self.language, vocabulary=np.array(self.vocabulary, dtype=str), counts=self.counts
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        with np.load(io.BytesIO(stored)) as arrays:
            return cls(str(arrays["language"]), tuple(arrays["vocabulary"].tolist()), arrays["counts"])


def match_topics(old: TopicModel, new: TopicModel) -> list[int | None]:
    """For each topic of `new`, the topic of `old` whose name it should inherit, or None. No two get the same."""
    _, in_old, in_new = np.intersect1d(old.vocabulary, new.vocabulary, return_indices=True)
    before, after = (each.counts / np.linalg.norm(each.counts, axis=1, keepdims=True).clip(1e-9) for each in (old, new))
    cosines = after[:, in_new] @ before[:, in_old].T
    matches: list[int | None] = [None] * new.topics
    while cosines.max() >= SAME_TOPIC:
        topic, former = divmod(int(cosines.argmax()), old.topics)
        matches[topic] = former
        cosines[topic, :] = cosines[:, former] = 0
    return matches
