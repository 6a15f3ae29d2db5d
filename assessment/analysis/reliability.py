"""Cronbach's (1951) alpha, from the mean variance and covariance, so that students need not share their questions."""

from dataclasses import dataclass
from math import exp, sqrt

import numpy as np

from assessment.analysis.answers import FEWEST_STUDENTS, Answers, Array
from assessment.analysis.questions import Estimate
from assessment.routing.ranges import RANGE_DEVIATIONS


@dataclass(frozen=True)
class Reliability:
    alpha: Estimate
    # The standard error of one student's total, in points.
    error: float
    students: int
    # The length of the test that it describes.
    questions: int

    @property
    def margin(self) -> float:
        """Nine totals in ten lie within so many points of what the student would average over many such tests."""
        return RANGE_DEVIATIONS * self.error


def reliability_of(answers: Answers) -> Reliability | None:
    asked, counts = answers.asked, answers.asked.sum(axis=0)
    lengths = asked.sum(axis=1)
    students = int((lengths > 1).sum())
    length = answers.length - int((counts[answers.fixed] < 2).sum())
    if students < FEWEST_STUDENTS or length < 2:
        return None

    # Questions × questions. Where everyone had both questions, the degrees of freedom are the usual n - 1.
    together, products, each = asked.T @ asked, answers.deviations.T @ answers.deviations, 1 / counts.clip(1)
    freedom = together * (1 - each[:, None] - each + together * np.outer(each, each))
    if (pairs := freedom.sum() - freedom.trace()) < 1e-9:
        return None
    variance, covariance = products.trace() / freedom.trace(), (products.sum() - products.trace()) / pairs
    noise = max(length * (variance - covariance), 0) + _luck_of_the_draw(answers, products.diagonal())
    total = length**2 * covariance + noise
    if total < 1e-9:
        return None

    # Bonett's (2002) interval.
    usual = lengths[lengths > 1].mean()
    spread = exp(RANGE_DEVIATIONS * sqrt(2 * usual / (usual - 1) / (students - 2)))
    lost = float(noise / total)
    return Reliability(Estimate(1 - lost, 1 - lost * spread, 1 - lost / spread), sqrt(noise), students, length)


def _luck_of_the_draw(answers: Answers, squares: Array) -> float:
    """The variance that totals gain because some students draw easier questions than others."""
    counts, luck = answers.asked.sum(axis=0), 0.0
    for candidates, count in answers.draws:
        seen = [question for question in candidates if counts[question]]
        if len(seen) > 1 and (freedom := (counts[seen] - 1).sum()):
            # The means would differ by this much even if the questions were equally hard.
            by_chance = squares[seen].sum() / freedom * (1 / counts[seen]).mean()
            luck += count * (1 - count / len(candidates)) * max(answers.means[seen].var(ddof=1) - by_chance, 0)
    return float(luck)
