"""Fit the shared model by passing messages between learners and documents (expectation propagation).

Each round asks what every learner's ratings say about each document, given what the others said about it, and then
pools that for each document. The variances are learnt along the way.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from feedback.difficulty.leanings import Leanings, main_axes
from feedback.difficulty.model import (
    FEWEST_RATERS,
    TOPICS,
    Model,
    demands,
    held_variance,
    invert,
    shared_ages,
    staleness,
)
from feedback.difficulty.records import JUST_RIGHT, MEASURES, Array, Documents, Indices, Ratings, ages, by_learner
from feedback.difficulty.scale import Readings

# The first rounds take the traits as independent. The next learn how they go together, and the last let documents lean.
PLAIN_ROUNDS, JOINT_ROUNDS, LEANING_ROUNDS = 5, 4, 5
# With fewer learners, leanings mostly follow noise.
LEANING_RATERS = 50
# A long history is cut into spells that count as different learners, so that the cost grows only with its length.
SPELL_RATINGS = 60
BATCH_RATINGS = 3000
IMAGINARY_LEARNERS = 60
# How far each may lie from its untrained value.
BASELINE_VARIANCE, GROWTH_VARIANCE, WEIGHT_VARIANCE, TOPIC_VARIANCE = 1.0, 0.1, 0.015, 0.15


def train(documents: Documents, ratings: Ratings) -> Model:
    """With fewer than FEWEST_RATERS learners this is `Model.untrained`, and `expect` learns from each one alone."""
    untrained = Model.untrained(documents.mixtures.shape[1])
    raters = len(np.unique(ratings.learners))
    if raters < FEWEST_RATERS:
        return untrained
    pool = _Pool(documents, ratings, untrained)
    learners = _Learners(documents, ratings, untrained)
    leanings = Leanings(untrained.axes, pool.places)
    for round_ in range(PLAIN_ROUNDS + JOINT_ROUNDS + LEANING_ROUNDS * (raters >= LEANING_RATERS)):
        if round_ == PLAIN_ROUNDS + JOINT_ROUNDS:
            leanings = Leanings(main_axes(learners.covariance), pool.places)
        pool.learn(*learners.learn(pool, leanings, is_plain=round_ < PLAIN_ROUNDS))

    order = np.argsort(documents.ids[pool.rows])
    return replace(
        untrained,
        baseline=float(pool.weights[0]),
        wording_weights=pool.wording_weights,
        topic_difficulty=pool.weights[1 + len(MEASURES) :],
        rated_ids=documents.ids[pool.rows[order]],
        own_parts=pool.own_parts[order],
        own_variances=pool.own_variances[order],
        axes=leanings.axes,
        leanings=leanings.of_documents[order],
        unrated_variance=pool.own_variance + pool.fit_variance,
        trait_covariance=learners.covariance,
        drift=learners.drift,
        growth=learners.growth,
        noise=learners.noise,
        learnt_until=float(ratings.times.max()),
    )


class _Pool:
    """The rated documents: a regression on their wording and topics, and each one's own part."""

    def __init__(self, documents: Documents, ratings: Ratings, untrained: Model) -> None:
        self.untrained = untrained
        self.rows, self.places = np.unique(ratings.documents, return_inverse=True)
        self.features = np.column_stack(
            [np.ones(len(self.rows)), documents.readability[self.rows], documents.mixtures[self.rows]]
        )
        self.prior = np.concatenate([[0], untrained.wording_weights, untrained.topic_difficulty])
        self.weights = self.prior
        self.own_variance, self.topic_variance, self.fit_variance = untrained.unrated_variance, TOPIC_VARIANCE, 0.0
        self.own_parts = self.own_variances = np.zeros(len(self.rows))
        # For each rating: its document's difficulty according to everybody else, and the variance of that.
        self.difficulties = (self.features @ self.weights)[self.places]
        self.variances = np.full(len(ratings), self.own_variance)

    @property
    def wording_weights(self) -> Array:
        return self.weights[1 : 1 + len(MEASURES)]

    def learn(self, said: Array, precisions: Array) -> None:
        """From the difficulty that each rating gives its document, with the learner's traits allowed for."""
        totals = np.bincount(self.places, precisions)
        means = np.bincount(self.places, precisions * said) / totals
        trust = 1 / (self.own_variance + 1 / totals)
        topics = len(self.untrained.topic_difficulty)
        spreads = np.array([BASELINE_VARIANCE, *[WEIGHT_VARIANCE] * len(MEASURES), *[self.topic_variance] * topics])
        covariance = np.linalg.inv((self.features.T * trust) @ self.features + np.diag(1 / spreads))
        self.weights = self.prior + covariance @ (self.features.T @ (trust * (means - self.features @ self.prior)))
        fitted = self.features @ self.weights
        fit_variances = ((self.features @ covariance) * self.features).sum(axis=1)
        self.fit_variance = float(fit_variances.mean())

        self.own_parts = self.own_variance * trust * (means - fitted)
        self.own_variances = 1 / (1 / self.own_variance + totals)
        self.variances = 1 / (1 / self.own_variances[self.places] - precisions)
        others = (totals * (means - fitted))[self.places] - precisions * (said - fitted[self.places])
        self.difficulties = fitted[self.places] + self.variances * others

        seen = self.own_variance * trust @ (1 - trust * fit_variances)
        self.own_variance = held_variance(self.own_parts @ self.own_parts, seen, self.untrained.unrated_variance)
        of_topics = slice(1 + len(MEASURES), None)
        seen = topics - covariance.diagonal()[of_topics].sum() / self.topic_variance
        self.topic_variance = held_variance(np.square(self.weights[of_topics]).sum(), seen, TOPIC_VARIANCE)


@dataclass
class _Tally:
    """For a part of the ratings' covariance: how much of it the ratings show, and how much they were expected to."""

    shown: Array | float = 0.0
    expected: Array | float = 0.0

    def variance(self, current: float, untrained: float) -> float:
        return held_variance(current**2 * float(self.shown), current * float(self.expected), untrained)


class _Learners:
    """Everybody's traits, which are integrated out, and how they vary."""

    def __init__(self, documents: Documents, ratings: Ratings, untrained: Model) -> None:
        self.documents, self.ratings, self.untrained = documents, ratings, untrained
        self.batches = _batches(ratings)
        self.ages = np.zeros(len(ratings))
        for batch in self.batches:
            self.ages[batch] = ages(ratings.times[batch])
        self.readings = Readings.of(ratings.stars)
        self.covariance = self.plain_covariance = untrained.trait_covariance
        self.noise, self.drift, self.growth = untrained.noise, untrained.drift, untrained.growth

    def learn(self, pool: _Pool, leanings: Leanings, *, is_plain: bool) -> tuple[Array, Array]:
        """What each rating says of its document's difficulty, and with what precision."""
        common = np.column_stack([np.ones(len(self.ages)), staleness(self.ages)])
        residuals = self.readings.values - JUST_RIGHT - pool.difficulties - self.growth * common[:, 1]
        variances = self.noise + pool.variances + self.readings.variances
        asked_by = demands(self.documents.readability @ pool.wording_weights, self.documents.mixtures.astype(float))
        columns = np.column_stack([residuals, common])
        solved, precisions = np.empty_like(columns), np.empty_like(residuals)
        traits, drift = _Tally(), _Tally()
        strengths = np.empty_like(leanings.by_others)
        for batch in self.batches:
            asked, wandered = asked_by[self.ratings.documents[batch]], shared_ages(self.ages[batch])
            asked[..., TOPICS] += leanings.by_others[batch] @ leanings.axes
            flat = asked.reshape(batch.size, -1)
            links = (flat @ self.covariance).reshape(asked.shape)
            lasting = links @ asked.mT
            widening = 1 + self.drift * wandered
            precision = invert(lasting * widening, variances[batch])
            solved[batch], precisions[batch] = precision @ columns[batch], precision.diagonal(axis1=1, axis2=2)
            on_axes = links[..., TOPICS] @ leanings.axes.T
            own_share = precision @ on_axes * solved[batch, :1] / precisions[batch, None]
            strengths[batch] = own_share - solved[batch, :1].mT @ on_axes
            pairs = solved[batch, :1] * solved[batch, :1].mT
            traits.shown += flat.T @ ((pairs * widening) @ asked).reshape(flat.shape)
            traits.expected += flat.T @ ((precision * widening) @ asked).reshape(flat.shape)
            drifting = lasting * wandered
            drift.shown += np.vdot(pairs, drifting)
            drift.expected += np.vdot(precision, drifting)

        # Messages alone are slow to tell hard documents from weak learners, so what all share is solved for directly.
        firmness = 1 / np.array([BASELINE_VARIANCE, GROWTH_VARIANCE])
        slope = common.T @ solved[:, 0] - firmness * [pool.weights[0], self.growth]
        step = np.linalg.solve(common.T @ solved[:, 1:] + np.diag(firmness), slope)
        pulls = solved[:, 0] - solved[:, 1:] @ step
        self.growth += float(step[1])

        self.noise = _Tally(pulls @ pulls, precisions.sum()).variance(self.noise, self.untrained.noise)
        self.drift = drift.variance(self.drift, self.untrained.drift)
        self._learn_covariance(np.asarray(traits.shown), np.asarray(traits.expected), is_plain)
        leanings.learn(strengths, pulls / precisions, precisions)
        self.readings = self.readings.refined(pulls / precisions, precisions)
        return pool.difficulties + step[0] + pulls / precisions, 1 / (1 / precisions - pool.variances)

    def _learn_covariance(self, shown: Array, expected: Array, is_plain: bool) -> None:
        if is_plain:
            variances = self.covariance.diagonal().copy()
            for group in (slice(0, 1), slice(1, 2), TOPICS):
                if variances[group].size:
                    tally = _Tally(shown[group, group].trace(), expected[group, group].trace())
                    variances[group] = tally.variance(
                        variances[group][0], self.untrained.trait_covariance[group, group][0, 0]
                    )
            self.covariance = self.plain_covariance = np.diag(variances)
            return
        # The same fixed point for a matrix (Zhou, Hu, Zhou and Lange, 2019): new @ seen @ new = squares.
        squares = self.covariance @ shown @ self.covariance + IMAGINARY_LEARNERS * self.plain_covariance
        root = np.linalg.cholesky(expected + IMAGINARY_LEARNERS * np.linalg.inv(self.covariance))
        values, vectors = np.linalg.eigh(root.T @ squares @ root)
        half = np.linalg.solve(root.T, vectors * values**0.25)
        self.covariance = half @ half.T


def _batches(ratings: Ratings) -> list[Indices]:
    """The ratings' positions as (spells, ratings) arrays, so that spells of one length are solved together."""
    spells = defaultdict(list)
    for own in by_learner(ratings.learners).values():
        for spell in np.array_split(own, -(-len(own) // SPELL_RATINGS)):
            spells[len(spell)].append(spell)
    return [
        np.array(same[start : start + BATCH_RATINGS // length])
        for length, same in sorted(spells.items())
        for start in range(0, len(same), BATCH_RATINGS // length)
    ]
