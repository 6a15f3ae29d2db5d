"""The share of the points that a whole class would have earned, had everyone taken the full test.

Answers given count as they are, and the rest are predicted. The class may differ from the pilot, so each question's
log-odds get a shift: the sum of one effect for the class, one for each of its topics, and one of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from assessment.routing.interface import Points
from assessment.routing.items import Array, Curves, ItemModel, ability_chances, normalise, shares_of
from assessment.routing.ranges import wilson_range

# How far a class usually lies from the pilot: in ability, and in log-odds on a topic and on a question.
CLASS_SHIFT = 1.0
TOPIC_SHIFT = 0.5
QUESTION_SHIFT = 0.5
# The shifts have heavy tails (Student's t), so a topic that was never taught is not shrunk away.
TAIL_DEGREES = 4
# The pilot's spread of ability weighs as much as this many students.
SPREAD_WEIGHT = 5
ROUNDS = 8


@dataclass(frozen=True)
class Share:
    """A share of the points from 0 to 1, its 90% range, and the number of answers behind it."""

    value: float
    low: float
    high: float
    answers: int


@dataclass(frozen=True)
class ClassEstimate:
    questions: list[Share]
    topics: list[Share]


def estimate_class(
    model: ItemModel | None, points: Points, maxima: Sequence[float], topics: Sequence[Sequence[int]]
) -> ClassEstimate:
    """Each topic lists its questions. A share with nothing to go on is NaN."""
    worth = np.array(maxima, dtype=float)
    shares = shares_of(np.reshape(points, (len(points), len(worth))), worth)
    asked, shares = 1.0 - np.isnan(shares), np.nan_to_num(shares)
    members = np.zeros((len(topics), len(worth)))
    for row, questions in zip(members, topics, strict=True):
        row[list(questions)] = 1

    # A group is one question or one topic: groups × questions.
    groups = np.vstack([np.eye(len(worth)), members])
    weights = np.vstack([np.eye(len(worth)), members * worth])
    if model is None or asked.all() or not asked.any():
        values, trials = _as_answered(shares, asked, weights)
    else:
        values, trials = _as_predicted(model, shares, asked, weights, members)
    values[weights.sum(axis=1) == 0] = nan
    answers = groups @ asked.sum(axis=0)
    results = [_share(*group) for group in zip(values, trials, answers.astype(int).tolist(), strict=True)]
    return ClassEstimate(results[: len(worth)], results[len(worth) :])


def _share(value: float, trials: float, answers: int) -> Share:
    if np.isnan(value):
        return Share(nan, nan, nan, answers)
    value = min(max(float(value), 0.0), 1.0)
    return Share(value, *wilson_range(value, float(trials)), answers)


def _as_answered(shares: Array, asked: Array, weights: Array) -> tuple[Array, Array]:
    """Return each group's share, and the number of trials that would be as precise: infinite when it is exact."""
    answers = asked.sum(axis=0)
    seen = weights * (answers > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = seen @ (shares.sum(axis=0) / np.maximum(answers, 1)) / seen.sum(axis=1)
        # The same students miss a topic's questions, so their errors are taken to add up rather than cancel.
        errors = np.sqrt((1 - answers / max(len(asked), 1)) / np.maximum(answers, 1))
        return values, (weights.sum(axis=1) / (weights @ errors)) ** 2


def _as_predicted(model: ItemModel, shares: Array, asked: Array, weights: Array, members: Array) -> tuple[Array, Array]:
    """The same from the shifted model, whose uncertainty comes from Laplace's approximation."""
    curves, posterior, shift_covariance = _fit_class(model, shares, asked, members)
    unasked = 1 - asked
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12) / len(asked)
    values = weights @ (shares + unasked * (posterior @ curves.mean.T)).sum(axis=0)

    luck = (unasked * (posterior @ curves.variance.T)).sum(axis=0)
    swing = _swing(curves, posterior, model.abilities)
    ability_errors = (unasked * swing) @ weights.T  # students × groups
    # A shift raises the predictions, but also lowers the ability that the given answers imply.
    sensitivity = weights * luck - ability_errors.T @ (asked * swing)
    variance = weights**2 @ luck + (ability_errors**2).sum(axis=0)
    variance += ((sensitivity @ shift_covariance) * sensitivity).sum(axis=1)
    with np.errstate(divide="ignore"):
        return values, np.maximum(values * (1 - values), 1e-9) / (variance * model.caution**2)


def _fit_class(model: ItemModel, shares: Array, asked: Array, members: Array) -> tuple[Curves, Array, Array]:
    """Return the class's own curves, each student's posterior, and the covariance of the questions' shifts."""
    questions = len(model.slopes)
    # How each effect moves each question: questions × effects.
    loadings = np.column_stack([model.slopes, members.T, np.eye(questions)])
    usual = np.repeat([CLASS_SHIFT, TOPIC_SHIFT, QUESTION_SHIFT], [1, len(members), questions]) ** 2
    effects, variances, spread = np.zeros(len(usual)), usual, 1.0
    earned, weighted_scores = shares.sum(axis=0), shares @ model.slopes

    for _ in range(ROUNDS):
        intercepts = model.intercepts + (loadings @ effects)[:, None] * model.levels
        curves = Curves.of(model.levels, intercepts, model.slopes, model.abilities)
        population = normalise(np.log(model.population) / spread)[0]
        posterior = ability_chances(weighted_scores, asked, curves, model.abilities, population)

        students = asked.T @ posterior
        swing = asked * _swing(curves, posterior, model.abilities)
        information = np.diag((students * curves.variance).sum(axis=1)) - swing.T @ swing
        covariance = np.linalg.inv(loadings.T @ information @ loadings + np.diag(1 / variances))
        step = covariance @ (loadings.T @ (earned - (students * curves.mean).sum(axis=1)) - effects / variances)
        effects = effects + step / max(np.abs(step).max(), 1)
        variances = (TAIL_DEGREES * usual + effects**2 + covariance.diagonal()) / (TAIL_DEGREES + 1)
        spread = ((posterior @ model.abilities**2).sum() + SPREAD_WEIGHT) / (len(asked) + SPREAD_WEIGHT)
    return curves, posterior, loadings @ covariance @ loadings.T


def _swing(curves: Curves, posterior: Array, abilities: Array) -> Array:
    """How far each predicted share moves with one standard error of the student's ability: students × questions."""
    centred = abilities - (posterior @ abilities)[:, None]
    error = np.sqrt((posterior * centred**2).sum(axis=1, keepdims=True) + 1e-12)
    return np.asarray((posterior * centred / error) @ curves.mean.T)
