"""One learner's view of a library's concepts."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from uuid import UUID

import numpy as np
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from feedback.models import ConceptLinks
from feedback.ontologies.links import ABOUT, Links
from feedback.ontologies.ontology import Concept
from feedback.queries.access import Access
from feedback.queries.fit import Fit, Mark, fit_for, mark_of
from feedback.queries.learnt import learnt_about

# Only a learner's latest ratings on a concept count, so that a mark follows their progress.
LATEST = 3
# A learner has rated in a topic once its shares of their rated documents add up to this.
TRIED = 0.5
# Of each topic's concepts, in the lists above the map.
SUMMARISED = 10
KEPT_MAPS = 8
FOUND = {Mark.TOO_EASY: _("found easy"), Mark.JUST_RIGHT: _("within reach"), Mark.TOO_HARD: _("too hard as yet")}
LIKELY = {
    Mark.TOO_EASY: _("likely easy"),
    Mark.JUST_RIGHT: _("likely within reach"),
    Mark.TOO_HARD: _("likely too hard"),
}
TONES = {Mark.TOO_EASY: 6, Mark.JUST_RIGHT: 1, Mark.TOO_HARD: 0}


@dataclass(frozen=True)
class Standing:
    """Where a learner stands with a concept. It has no mark where there is no evidence."""

    concept: Concept
    mark: Mark | None = None
    rated: int = 0  # the ratings that the mark rests on. With none, it is an estimate.

    @property
    def words(self) -> str:
        return str((FOUND if self.rated else LIKELY)[self.mark]) if self.mark else ""

    @property
    def tone(self) -> int | None:
        return TONES[self.mark] if self.mark else None


@dataclass(frozen=True)
class ConceptMap:
    links: Links
    fit: Fit
    _standings: dict[str, Standing] = field(default_factory=dict)

    @property
    def lacks_documents(self) -> bool:
        """Documents that came without a new training have not been looked at."""
        return bool(self.fit.learnt.documents.ids.max(initial=0) > self.links.last_document)

    @cached_property
    def tried(self) -> NDArray[np.float32]:
        """For each topic, how many documents' worth the learner has rated."""
        tried: NDArray[np.float32] = self.fit.learnt.documents.mixtures[self.fit.ratings.documents].sum(axis=0)
        return tried

    @cached_property
    def _turns(self) -> NDArray[np.int_]:
        """For each document, the place of the learner's rating among theirs, or -1."""
        turns = np.full(len(self.fit.learnt.documents.ids), -1)
        turns[self.fit.ratings.documents] = np.arange(len(self.fit.ratings))
        return turns

    def standing(self, key: str) -> Standing:
        if key not in self._standings:
            self._standings[key] = self._judge(key)
        return self._standings[key]

    def _judge(self, key: str) -> Standing:
        """From the learner's ratings of documents about it, or else from the model, in topics where they have rated."""
        concept, ratings = self.links.ontology.concepts[self.links.ontology.places[key]], self.fit.ratings
        if not len(ratings):
            return Standing(concept)
        ids, weights = self.links.documents(key)
        rows = self.fit.learnt.rows(ids)
        rows, weights = rows[rows >= 0], weights[rows >= 0]
        turns = self._turns[rows[weights >= ABOUT]]
        if len(stars := ratings.stars[np.sort(turns[turns >= 0])[-LATEST:]]):
            return Standing(concept, mark_of(stars.mean()), len(stars))
        known = weights * (self.tried >= TRIED)[self.fit.learnt.main_topics[rows]]
        if known.sum() > weights.sum() / 2:
            return Standing(concept, mark_of(float(np.average(self.fit.stars[rows], weights=known))))
        return Standing(concept)

    def reading(self, key: str) -> list[int]:
        """The ids of the documents about a concept, in order of fit."""
        ids, weights = self.links.documents(key)
        return self.fit.best_first(ids[np.argsort(-weights, kind="stable")].tolist())

    def marked(self, mark: Mark) -> list[Standing]:
        """The topics' concepts that have this mark: first those that were rated, and then the most salient."""
        ranked = sorted((rank, key) for keys in self.links.topics for rank, key in enumerate(keys[:SUMMARISED]))
        standings = map(self.standing, dict.fromkeys(key for _rank, key in ranked))
        return sorted((each for each in standings if each.mark == mark), key=lambda each: not each.rated)

    def topics(self) -> list[int]:
        """Those with concepts. The more the learner has rated in one, the earlier it comes."""
        order = np.argsort(-self.tried * (self.tried >= TRIED), kind="stable").tolist()
        return [topic for topic in order if self.links.topics[topic]]

    def find(self, typed: str) -> list[Concept]:
        """Those with these letters in a name, the shortest first."""
        wanted, concepts = typed.casefold(), self.links.ontology.concepts
        found = (each for each in concepts if any(wanted in name.casefold() for name in (each.label, *each.synonyms)))
        return sorted(found, key=lambda each: len(each.label))


def concept_map(access: Access) -> ConceptMap | None:
    """None until the worker has linked the present topics."""
    learnt = learnt_about(access.library)
    current = ConceptLinks.objects.filter(topic_set__in=[learnt.topic_set_id])
    with suppress(ConceptLinks.DoesNotExist):
        links = _links(current.values_list("version", flat=True).get())
        return ConceptMap(links, fit_for(access.library, access.learner, learnt))
    return None


@lru_cache(maxsize=KEPT_MAPS)
def _links(version: UUID) -> Links:
    return Links.from_bytes(ConceptLinks.objects.get(version=version).arrays)
