"""One student's likely result on the full test."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from assessment.routing.interface import TOLERANCE, Answers, Points
from assessment.routing.items import Array, ItemModel
from assessment.routing.outlook import Outlook, band_chances, temper
from assessment.routing.ranges import RANGE_COVERAGE

MOST_TOTALS = 300


@dataclass(frozen=True)
class StudentEstimate:
    """The score lies in the likeliest band, and `expected` (earned or predicted points, by question) adds up to it."""

    score: float
    low: float
    high: float
    expected: Array
    band_chances: Array


def estimate_student(model: ItemModel, answers: Answers) -> StudentEstimate:
    outlook = Outlook.of_student(model, answers)
    chances = band_chances(outlook.reaching_cuts()[:, 0], model.caution)
    earned, available = float(outlook.earned[0]), float(outlook.available[0])
    predicted = outlook.unasked[0] * (model.cumulants[0] @ outlook.posterior[0])

    # The totals still possible, thinned out where marks are very fine.
    steps = ceil(available / outlook.lattice.step[0] - TOLERANCE)
    rises = np.linspace(0, steps, min(steps, MOST_TOTALS) + 1).round() * outlook.lattice.step[0]
    totals = earned + np.minimum(rises, available)
    low, high = _narrowest_range(totals, temper(outlook.reaching(totals[:, None])[:, 0], model.caution))

    # Near a cut the mean can fall just outside the likeliest band, and the page shows the two side by side.
    score = earned + predicted.sum()
    inside = totals[np.searchsorted(model.scale.cuts, totals + TOLERANCE, side="right") == chances.argmax()]
    if len(inside):
        score = np.clip(score, inside[0], inside[-1])
    expected = _adding_up_to(score - earned, predicted, outlook.unasked[0] * model.maxima)
    expected[list(answers)] = np.clip(list(answers.values()), 0, model.maxima[list(answers)])
    return StudentEstimate(float(score), float(min(low, score)), float(max(high, score)), expected, chances)


def expected_points(model: ItemModel, points: Points) -> Points:
    """Many students' points (students × questions), with a prediction in place of each NaN."""
    return np.where(np.isnan(points), Outlook.of(model, points).posterior @ model.cumulants[0].T, points)


def _narrowest_range(totals: Array, reaching: Array) -> tuple[float, float]:
    """Totals come in steps, so cutting 5% off each end would cover far more than 90% on a short test."""
    covered = reaching[:, None] - np.append(reaching[1:], 0)  # lowest total × highest total
    steps = np.arange(len(totals))
    width = np.where(covered >= RANGE_COVERAGE, steps - steps[:, None] - covered / 2, np.inf)
    low, high = divmod(int(width.argmin()), len(totals))
    return float(totals[low]), float(totals[high])


def typical_points(model: ItemModel, total: float) -> Array:
    """The points on each question of a typical student with this full-test total."""
    mean, variance, _ = model.cumulants
    spread = variance.sum(axis=0)
    logs = -((total - mean.sum(axis=0)) ** 2 / (spread + 1e-12) + np.log(spread + 1e-12)) / 2
    posterior = model.population * np.exp(logs - logs.max())
    posterior /= posterior.sum()
    # The luck that makes up the rest of the total falls where scores vary most.
    points = (mean + variance * (total - mean.sum(axis=0)) / (spread + 1e-12)) @ posterior
    return _adding_up_to(total, np.clip(points, 0, model.maxima), model.maxima)


def _adding_up_to(total: float, points: Array, maxima: Array) -> Array:
    """Move all points by the same share of the way to their maxima, or to zero."""
    gap = float(np.clip(total, 0, maxima.sum()) - points.sum())
    room = maxima - points if gap > 0 else points
    return np.clip(points + gap * room / max(room.sum(), 1e-12), 0, maxima)
