"""The 90% ranges that go with every estimate."""

from math import sqrt
from statistics import NormalDist

RANGE_COVERAGE = 0.9
RANGE_DEVIATIONS = NormalDist().inv_cdf((1 + RANGE_COVERAGE) / 2)


def wilson_range(share: float, count: float) -> tuple[float, float]:
    """Wilson's (1927) interval for a share seen in `count` trials."""
    pull = RANGE_DEVIATIONS**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = sqrt(max(pull * share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return max(min(centre - half, share), 0.0), min(max(centre + half, share), 1.0)
