"""How strong each student is, judged without the question under study."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from assessment.analysis.answers import Answers, Array

_DEVIATIONS = np.linspace(-5, 5, 501)
_SHARES_BELOW = np.array([NormalDist().cdf(each) for each in _DEVIATIONS])


def standings(answers: Answers) -> Array:
    """Each student's share of the points on the other questions (students × questions), or NaN if there are none.

    It is built from the distances to the questions' means, so that drawing hard questions makes no one look weak.
    """
    offered = answers.asked * answers.maxima
    other_points = offered.sum(axis=1, keepdims=True) - offered
    ahead = answers.deviations.sum(axis=1, keepdims=True) - answers.deviations
    usual = np.nansum(answers.counted) / (offered.sum() or 1)
    shares = usual + ahead / np.where(other_points > 1e-9, other_points, np.nan)
    shares[list(answers.estimates)] = np.array(list(answers.estimates.values()))[:, None]
    return np.asarray(shares)


@dataclass(frozen=True, eq=False)
class Ranking:
    # Van der Waerden's normal scores, with which no single outlier can make a correlation.
    scores: Array
    # How much of each student lies in the top and the bottom third. Students who tie share the places.
    strong: Array
    weak: Array

    @classmethod
    def of(cls, standing: Array) -> Self:
        size = len(standing)
        _, level, tied = np.unique(standing.round(9), return_inverse=True, return_counts=True)
        below = tied.cumsum() - tied
        scores = np.interp((below + (tied + 1) / 2) / (size + 1), _SHARES_BELOW, _DEVIATIONS)
        strong, weak = (below + tied - 2 * size / 3) / tied, (size / 3 - below) / tied
        return cls(scores[level], strong.clip(0, 1)[level], weak.clip(0, 1)[level])
