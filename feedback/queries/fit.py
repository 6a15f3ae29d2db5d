"""How well a library's documents fit one reader, from their ratings as they stand now.

learnt = learnt_about(library)        # topics: `.terms`, `.labels`, `.documents.ids`, `.documents.mixtures`
fit = fit_for(library, learner)       # `.learnt`, `.expected`, `.stars`, `.own_stars`; None is the average learner
ids = fit.best_first(ids)             # reorder any documents
label = fit.label(document.pk)        # for `fit` in _document.html
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from eduadapt.accounts.models import Learner
from feedback.difficulty import MEASURES, Elsewhere, Expectation, Network, Ratings, expect
from feedback.difficulty.expectation import MOST_ELSEWHERE
from feedback.difficulty.records import Array
from feedback.models import Document, LearnerNetwork, Library, Placement
from feedback.queries.learnt import Learnt, learnt_about, placed_documents, rows_in
from feedback.queries.ratings import current_ratings

# In expected stars. The best reading is slightly challenging.
TOO_EASY_BELOW, BEST_STARS, TOO_HARD_ABOVE = 2.5, 3.2, 3.6
# How far from the best a text may lie before it is much less use.
TOLERANCE = 0.5
# Standard errors, in stars.
FAIRLY_SURE, GUESSING = 0.6, 0.8


class Mark(TextChoices):
    TOO_EASY = "easy", _("too easy")
    JUST_RIGHT = "right", _("just right")
    TOO_HARD = "hard", _("too hard for you")


def mark_of(stars: float | np.floating) -> Mark:
    if stars < TOO_EASY_BELOW:
        return Mark.TOO_EASY
    return Mark.TOO_HARD if stars > TOO_HARD_ABOVE else Mark.JUST_RIGHT


def is_off_level(stars: Array) -> NDArray[np.bool_]:
    return (stars < TOO_EASY_BELOW) | (stars > TOO_HARD_ABOVE)


def suitability(stars: Array) -> Array:
    """1 for a slightly challenging text, falling towards 0 on either side."""
    suited: Array = np.exp(-0.5 * ((stars - BEST_STARS) / TOLERANCE) ** 2)
    return suited


def order_by_fit(stars: Array) -> list[int]:
    """The places of what is just right, then of the rest. An earlier place, as in a search, is worth a little more."""
    worth = suitability(stars) / np.sqrt(np.arange(len(stars)) + 2)
    return [int(place) for place in np.lexsort((-worth, is_off_level(stars)))]


@dataclass(frozen=True)
class Fit:
    """Arrays have a value for each row of `learnt.documents`.

    It draws on the learner's shelf too, so it is only for their own eyes.
    """

    learnt: Learnt
    ratings: Ratings  # the learner's own, in this library
    elsewhere: Elsewhere | None = None
    network: Network | None = None

    @cached_property
    def expected(self) -> Expectation:
        return expect(
            self.learnt.model, self.learnt.documents, self.ratings, elsewhere=self.elsewhere, network=self.network
        )

    @cached_property
    def own_stars(self) -> NDArray[np.int_]:
        """0 where the learner has not rated."""
        stars = np.zeros(len(self.learnt.documents.ids), dtype=int)
        stars[self.ratings.documents] = self.ratings.stars
        return stars

    @cached_property
    def stars(self) -> Array:
        """The learner's own rating where there is one, and the expected one elsewhere."""
        return np.where(self.own_stars, self.own_stars, self.expected.ratings)

    def mark(self, document_id: int) -> Mark | None:
        row = self.learnt.rows([document_id])[0]
        return None if row < 0 else mark_of(self.stars[row])

    def label(self, document_id: int) -> str:
        """A document's mark in words, or "" while it has no row."""
        row = self.learnt.rows([document_id])[0]
        if row < 0:
            return ""
        mark = mark_of(self.stars[row]).label
        is_guess = not self.own_stars[row] and self.expected.doubt[row] > GUESSING
        return str(_("%(mark)s, at a guess") % {"mark": mark} if is_guess else mark)

    def best_first(self, document_ids: Sequence[int]) -> list[int]:
        """A document without a row comes last among those that are just right."""
        stars = np.append(self.stars, TOO_EASY_BELOW)[self.learnt.rows(document_ids)]
        return [document_ids[place] for place in order_by_fit(stars)]


def fit_for(library: Library, learner: Learner | None, learnt: Learnt | None = None) -> Fit:
    """Without a learner, for the library's average one. At most five queries."""
    learnt = learnt or learnt_about(library)
    if learner is None:
        return Fit(learnt, Ratings.of([]))
    rated = _rated(library, learner)
    rows = learnt.rows(each[0] for each in rated).tolist()
    here = [(0, row, *each[1:]) for row, each in zip(rows, rated, strict=True) if row >= 0]
    others = [each for row, each in zip(rows, rated, strict=True) if row < 0]
    network = None
    if library.method == Library.Method.NETWORK and learnt.topic_set_id and here:
        stored = LearnerNetwork.objects.filter(topic_set=learnt.topic_set_id, learner=learner).first()
        network = Network.from_json(stored.weights) if stored else None
    return Fit(learnt, Ratings.of(here), _elsewhere(others[-MOST_ELSEWHERE:]), network)


def _rated(library: Library, learner: Learner) -> list[tuple[int, int, float]]:
    """Document, stars and time. A text that is also here, as after sharing it, counts as rated here."""
    own = current_ratings().filter(learner=learner)
    standing = list(own.order_by("pk").values_list("document", "stars", "at", "document__fingerprint"))
    abroad = own.exclude(document__library=library).values("document__fingerprint")
    twins = dict(library.documents.filter(fingerprint__in=abroad).values_list("fingerprint", "pk"))
    # A rating that was given here wins, as the stars here show it.
    rated = {document: (document, stars, at.timestamp()) for document, stars, at, _key in standing if stars}
    moved = {twins[key]: rated.pop(each)[1:] for each, *_rest, key in standing if twins.get(key, each) != each}
    return [*((each, *given) for each, given in moved.items() if each not in rated), *rated.values()]


def _elsewhere(rated: list[tuple[int, int, float]]) -> Elsewhere | None:
    if not rated:
        return None
    ids, stars, times = zip(*rated, strict=True)
    libraries = Document.objects.filter(pk__in=ids).values("library")
    # A text that has not been measured counts as ordinary prose.
    readability = np.zeros((len(ids), len(MEASURES)))
    for version in Placement.objects.filter(topic_set__library__in=libraries).values_list("version", flat=True):
        with suppress(Placement.DoesNotExist):
            documents = placed_documents(version)
            rows = rows_in(documents, ids)
            readability[rows >= 0] = documents.readability[rows[rows >= 0]]
    return Elsewhere(readability, np.array(stars), np.array(times))
