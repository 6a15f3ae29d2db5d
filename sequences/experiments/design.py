"""What a teacher weighs before handing out: how much a study could detect, and who stands out on the pretest."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import NormalDist

import numpy as np

FALSE_ALARMS, POWER = 0.05, 0.8
USUAL_CORRELATION = 0.7
# In standard deviations. Few changes to teaching do more than this.
LARGE_DIFFERENCE = 0.8


def detectable_difference(students: int, handouts: int, correlation: float = USUAL_CORRELATION) -> float | None:
    """The difference between two handouts that would show four times in five, in standard deviations of the posttest.

    `correlation` is the pretest's with the posttest, and 0 without one. None means that nothing can be compared.
    """
    freedom = students - handouts - 1
    if handouts < 2 or students < 2 * handouts:
        return None
    quantiles = [NormalDist().inv_cdf(chance) for chance in (1 - FALSE_ALARMS / 2 / comb(handouts, 2), POWER)]
    # Fisher's expansion of Student's t, for classes too small for the normal curve.
    reach = sum(z + (z**3 + z) / (4 * freedom) for z in quantiles)
    return reach * sqrt(2 * handouts / students * (1 - correlation**2))


def most_handouts(students: int, correlation: float = USUAL_CORRELATION) -> int:
    """The most handouts among which this enrolment could still detect a large difference, and at least two."""
    count = 2
    while (detectable_difference(students, count + 1, correlation) or np.inf) <= LARGE_DIFFERENCE:
        count += 1
    return count


@dataclass(frozen=True)
class ControlChart:
    mean: float
    deviation: float
    low: float  # mean − 3 standard deviations
    high: float
    outliers: list[int]  # places among the scores given
    quartiles: list[float]  # lowest, lower quartile, median, upper quartile, highest
    can_flag: bool  # among ten scores or fewer, none can lie three deviations out


def control_chart(scores: Sequence[float | None]) -> ControlChart | None:
    """None with fewer than two scores. Nearly every class passes, so passing does not show that it is homogeneous."""
    values = np.array(scores, dtype=np.float64)
    known = values[np.isfinite(values)]
    if len(known) < 2:
        return None
    mean, deviation = float(known.mean()), float(known.std(ddof=1))
    outliers = np.flatnonzero(abs(values - mean) > 3 * deviation + 1e-9).tolist()
    quartiles = np.quantile(known, [0, 0.25, 0.5, 0.75, 1]).tolist()
    can_flag = (len(known) - 1) / sqrt(len(known)) > 3
    return ControlChart(mean, deviation, mean - 3 * deviation, mean + 3 * deviation, outliers, quartiles, can_flag)
