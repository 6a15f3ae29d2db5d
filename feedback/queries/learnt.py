"""A library's current topics, mixtures and difficulty model. Each process keeps the arrays by version."""

import io
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np
from django.core.exceptions import ObjectDoesNotExist
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job
from feedback.difficulty import MEASURES, Documents, Model
from feedback.models import Difficulty, Library, Placement, TopicSet

# The kinds of job. The subject of each is a library's id.
PLACE, TRAIN_TOPICS, TRAIN_LEARNERS = "feedback.place", "feedback.train_topics", "feedback.train_learners"
LABEL_TERMS = 3
KEPT_LIBRARIES = 32


class Placed(Documents):
    @cached_property
    def main_topics(self) -> NDArray[np.intp]:
        """Kept with the arrays, since it takes milliseconds in a large library."""
        largest: NDArray[np.intp] = self.mixtures.argmax(axis=1)
        return largest


@dataclass(frozen=True)
class Learnt:
    """Topics are the columns of `documents.mixtures`, and their numbers hold only with this `topic_set_id`.

    For a few seconds, a new document may have no row yet and a removed one may still have its own.
    """

    topic_set_id: UUID | None  # None until the worker has seen a first document
    terms: list[list[str]]  # each topic's salient lemmas. Before the first training there is one topic, with none.
    names: list[str]  # a teacher's, or ""
    documents: Placed  # in order of id. Other requests share these arrays, so never write to them.
    model: Model

    @property
    def has_topics(self) -> bool:
        return any(self.terms)

    @cached_property
    def labels(self) -> list[str]:
        """What to call each topic."""
        return [
            name or ", ".join(terms[:LABEL_TERMS]) or _("everything")
            for name, terms in zip(self.names, self.terms, strict=True)
        ]

    @property
    def main_topics(self) -> NDArray[np.intp]:
        """The largest topic of each document."""
        return self.documents.main_topics

    def rows(self, document_ids: Iterable[int]) -> NDArray[np.intp]:
        """Each document's row, or -1 if it has none."""
        return rows_in(self.documents, document_ids)


def learnt_about(library: Library) -> Learnt:
    """One query, once this process has the arrays."""
    current = TopicSet.objects.filter(library=library)
    columns = current.values_list("pk", "terms", "names", "placement__version", "difficulty__version")
    while found := columns.first():
        topic_set_id, terms, names, placement, difficulty = found
        # The worker may have switched versions since the query.
        with suppress(ObjectDoesNotExist):
            return Learnt(topic_set_id, terms, names, placed_documents(placement), _model(difficulty))
        if found == columns.first():
            break
    return Learnt(None, [[]], [""], no_documents(1), Model.untrained(1))


def training_job(library: Library) -> Job | None:
    """For `jobs/_progress.html`."""
    return latest_job(TRAIN_TOPICS, str(library.pk))


def rows_in(documents: Documents, document_ids: Iterable[int]) -> NDArray[np.intp]:
    ids = np.fromiter(document_ids, dtype=np.int64)
    if not len(documents.ids):
        return np.full(len(ids), -1)
    places = np.searchsorted(documents.ids, ids).clip(max=len(documents.ids) - 1)
    return np.where(documents.ids[places] == ids, places, -1)


def no_documents(topics: int) -> Placed:
    return Placed(np.zeros(0, np.int64), np.zeros((0, len(MEASURES))), np.zeros((0, topics), np.float32))


def joined(*parts: Documents) -> Placed:
    return Placed(*map(np.concatenate, zip(*map(_columns, parts), strict=True)))


def only(documents: Documents, rows: NDArray) -> Placed:
    return Placed(*(column[rows] for column in _columns(documents)))


def pack(documents: Documents) -> bytes:
    file, rising = io.BytesIO(), only(documents, np.argsort(documents.ids))
    np.savez(file, ids=rising.ids, readability=rising.readability, mixtures=rising.mixtures)
    return file.getvalue()


def _columns(documents: Documents) -> tuple[NDArray, ...]:
    return documents.ids, documents.readability, documents.mixtures


@lru_cache(maxsize=KEPT_LIBRARIES)
def placed_documents(version: UUID) -> Placed:
    with np.load(io.BytesIO(Placement.objects.get(version=version).arrays)) as arrays:
        return Placed(**arrays)


@lru_cache(maxsize=KEPT_LIBRARIES)
def _model(version: UUID) -> Model:
    return Model.from_bytes(Difficulty.objects.get(version=version).arrays)
