"""Everything that is learnt from a programme's history."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from curricula.estimates.calibration import PersonalModel
from curricula.estimates.history import History
from curricula.estimates.paths import Paths
from curricula.estimates.records import FEWEST_STUDENTS, Grading, Progress
from curricula.estimates.similarity import Similarity
from curricula.estimates.storage import pack, unpack


@dataclass(frozen=True)
class Models:
    """They name nobody, but hold each former student's path and GPA: train again when somebody is erased."""

    grading: Grading
    personal: PersonalModel | None  # None with too few students
    paths: Paths
    similarity: Similarity | None  # None with too few questionnaires

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return unpack(cls, content)


def train(history: History, progress: Progress = lambda done: None) -> Models:
    """The same history always gives the same models."""
    graded, similarity = history.graded(), Similarity.learn(history)
    personal = PersonalModel.learn(graded, progress) if len(graded.present) >= FEWEST_STUDENTS else None
    groups = similarity.groups_of(history) if similarity else np.zeros(len(history), dtype=np.int8)
    return Models(history.grading, personal, Paths.learn(history, groups), similarity)
