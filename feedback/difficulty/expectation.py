"""What one learner will make of each document, worked out afresh from their ratings for every page."""

from dataclasses import dataclass, replace

import numpy as np

from feedback.difficulty.model import LEVEL, TOPICS, WORDING, Model, demands, invert, shared_ages, staleness
from feedback.difficulty.network import Network
from feedback.difficulty.records import (
    EASIEST,
    HARDEST,
    JUST_RIGHT,
    Array,
    Documents,
    Elsewhere,
    Indices,
    Ratings,
    ages,
    by_learner,
)
from feedback.difficulty.scale import Readings, chances_above

# Only a learner's latest ratings count, which bounds the cost of a page.
MOST_RATINGS = 150
MOST_ELSEWHERE = 30
REFINEMENTS = 3
# Of the difficulty of another library's topics, and of the learner's strength in them.
FOREIGN_TOPIC_VARIANCE = 0.4


@dataclass(frozen=True)
class Expectation:
    """Arrays have a value for each row of `Documents`, unless they say otherwise. All figures are in stars.

    Before it is kept between 1 and 5, an expected rating is 3 + wording + concepts - level. So the larger of `wording`
    and `concepts` says why a text is hard.
    """

    ratings: Array  # expected, from 1 (too easy) to 5 (too hard)
    # The same, with what a thinly rated document's few raters found. It picks suggestions, and is never put in words.
    best_guesses: Array
    doubt: Array  # the standard error of that sum: near 1 for a stranger, and under 0.5 when it is fairly sure
    wording: Array  # what rare words and long sentences add for this learner; 0 for ordinary prose
    concepts: Array  # what its topics add for this learner, and whatever else its raters found
    level: float  # 0 finds an ordinary text just right, and 1 finds it a star too easy


def expect(
    model: Model,
    documents: Documents,
    ratings: Ratings,
    *,
    elsewhere: Elsewhere | None = None,
    network: Network | None = None,
) -> Expectation:
    """`ratings` are one learner's in this library as they stand now, whether or not the model has learnt from them.

    With none, `Ratings.of([])`, this is the library's average learner, which suits a teacher's report.
    With the learner's `network`, `ratings` are its predictions, and the rest is still the shared model's. Under that
    method, a learner who has no network yet gets the shared model's.
    """
    wording = model.wording(documents.readability)
    own, own_variances, leanings, is_rated = model.own(documents)
    concepts = documents.mixtures @ model.topic_difficulty.astype(documents.mixtures.dtype) + own

    latest = ratings[-MOST_RATINGS:]
    rows = latest.documents
    # An own part that was fitted together with this very rating has taken its share of it already. Holding the part
    # fixed gives the learner the rest, as in the joint fit. Letting it move again would count the rating twice.
    free = np.where(is_rated[rows] & (latest.times <= model.learnt_until), 0, own_variances[rows])
    mixtures = documents.mixtures[rows] + leanings[rows] @ model.axes
    evidence = _Evidence(wording[rows], mixtures, concepts[rows], free, latest.stars, latest.times)
    traits, covariance, pulls = _infer(model, evidence.joined(model, elsewhere) if elsewhere else evidence)
    concepts[rows] += free * pulls[: len(rows)]
    concepts -= documents.mixtures @ traits[TOPICS].astype(documents.mixtures.dtype)
    leaning = leanings @ (model.axes @ traits[TOPICS])
    concepts -= leaning

    level = float(traits[LEVEL] - model.baseline)
    felt_wording = wording * (1 - traits[WORDING])
    variance = _variances(demands(wording, documents.mixtures), covariance) + own_variances
    above = chances_above(JUST_RIGHT + felt_wording + concepts - level, variance + model.noise)

    best_guesses = EASIEST + above.sum(axis=0, dtype=float)
    thin = np.flatnonzero(np.isin(documents.ids, model.thin_ids))
    concepts[thin] -= own[thin] - leaning[thin]
    variance[thin] += model.unrated_variance - own_variances[thin]
    felt = JUST_RIGHT + felt_wording[thin] + concepts[thin] - level
    above[:, thin] = chances_above(felt, variance[thin] + model.noise)

    found = Expectation(
        ratings=EASIEST + above.sum(axis=0, dtype=float),
        best_guesses=best_guesses,
        doubt=np.sqrt(variance),
        wording=felt_wording,
        concepts=concepts,
        level=level,
    )
    if network is None:
        return found
    texts = (network.predict(documents.mixtures) + network.shift(documents, ratings)).clip(EASIEST, HARDEST)
    return replace(found, ratings=texts, best_guesses=texts)


def expect_pairs(
    model: Model, networks: dict[int, Network], documents: Documents, known: Ratings, learners: Indices, rows: Indices
) -> Array:
    """The best guess at each of `learners`' rating of the document in the same place of `rows`."""
    histories = by_learner(known.learners)
    expected = np.zeros(len(rows))
    for learner, asked in by_learner(learners).items():
        history = known[histories.get(learner, slice(0))]
        # Only the documents that matter to this learner, so that the cost does not grow with the library.
        needed, places = np.unique(np.concatenate([rows[asked], history.documents]), return_inverse=True)
        few = Documents(documents.ids[needed], documents.readability[needed], documents.mixtures[needed])
        history = replace(history, documents=places[len(asked) :])
        found = expect(model, few, history, network=networks.get(learner))
        expected[asked] = found.best_guesses[places[: len(asked)]]
    return expected


@dataclass(frozen=True)
class _Evidence:
    """A row for each rating, with what an average learner finds in its document."""

    wording: Array
    mixtures: Array
    concepts: Array
    variances: Array  # of `concepts`
    stars: Indices
    times: Array

    def joined(self, model: Model, elsewhere: Elsewhere) -> "_Evidence":
        latest = np.argsort(elsewhere.times, kind="stable")[-MOST_ELSEWHERE:]
        other = _Evidence(
            wording=model.wording(elsewhere.readability)[latest],
            mixtures=np.zeros((len(latest), self.mixtures.shape[1])),
            concepts=np.zeros(len(latest)),
            variances=np.full(len(latest), model.unrated_variance + FOREIGN_TOPIC_VARIANCE),
            stars=elsewhere.stars[latest],
            times=elsewhere.times[latest],
        )
        return _Evidence(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def _infer(model: Model, evidence: _Evidence) -> tuple[Array, Array, Array]:
    """Today's traits and their covariance, and how hard each rating pulls its document's difficulty upwards."""
    order = np.argsort(evidence.times, kind="stable")
    age = ages(evidence.times[order])[np.argsort(order)]
    asked = demands(evidence.wording, evidence.mixtures.astype(float))
    links = asked @ model.trait_covariance
    covariance = (links @ asked.T) * (1 + model.drift * shared_ages(age))
    average = JUST_RIGHT + model.baseline + evidence.wording + evidence.concepts + model.growth * staleness(age)

    readings = Readings.of(evidence.stars)
    for remaining in reversed(range(1 + REFINEMENTS * readings.has_ends)):
        precision = invert(covariance, model.noise + evidence.variances + readings.variances)
        pulls = precision @ (readings.values - average)
        if remaining:
            readings = readings.refined(pulls / precision.diagonal(), precision.diagonal())
    return -pulls @ links, model.trait_covariance - links.T @ precision @ links, pulls


def _variances(asked: Array, covariance: Array) -> Array:
    variances: Array = np.einsum("dt,dt->d", asked @ covariance.astype(asked.dtype), asked).clip(min=0)
    return variances
