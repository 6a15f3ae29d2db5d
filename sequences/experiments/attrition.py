"""Missing posttests. If they depend on the handout, those who remain are no longer comparable."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from sequences.experiments.trial import Trial

FALSE_ALARMS = 0.05
# One or two absences show nothing, and the chi-squared curve would overrate them.
LEAST_MISSING = 3


@dataclass(frozen=True)
class Missing:
    handout: str
    assigned: int
    missing: int


@dataclass(frozen=True)
class Attrition:
    handouts: list[Missing]  # among the randomised students
    chance: float  # of counts this uneven, if the handout made no difference
    uneven: bool


def count_missing(trial: Trial) -> Attrition:
    """The Cochran–Mantel–Haenszel test within strata, so a class that has yet to sit the posttest raises no flag."""
    trial = trial.only(trial.randomised)
    assigned, missing = np.zeros((2, trial.strata.max(initial=0) + 1, len(trial.handouts)))
    np.add.at(assigned, (trial.strata, trial.given), 1)
    np.add.at(missing, (trial.strata, trial.given), ~np.isfinite(trial.posttest))
    sizes, lost = np.maximum(assigned.sum(axis=1), 1), missing.sum(axis=1)
    shares, spread = assigned / sizes[:, None], lost * (sizes - lost) / np.maximum(sizes - 1, 1)
    excess = missing.sum(axis=0) - lost @ shares
    covariance = np.diag(spread @ shares) - (shares.T * spread) @ shares
    chance = 1.0
    if lost[spread > 0].sum() >= LEAST_MISSING and (freedom := np.linalg.matrix_rank(covariance, tol=1e-8)):
        statistic = max(float(excess @ np.linalg.pinv(covariance, rcond=1e-10) @ excess), 0)
        # Wilson and Hilferty: the cube root of a chi-squared is close to normal.
        variance = 2 / (9 * int(freedom))
        chance = 1 - NormalDist(1 - variance, sqrt(variance)).cdf((statistic / int(freedom)) ** (1 / 3))
    counts = zip(trial.handouts, assigned.sum(axis=0), missing.sum(axis=0), strict=True)
    return Attrition(
        [Missing(code, int(all_), int(gone)) for code, all_, gone in counts], chance, chance < FALSE_ALARMS
    )
