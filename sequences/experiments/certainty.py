"""Whether the best handout is known, and how many more students it would take."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from eduadapt.trees.examples import Floats

# The leader is named once the chances that others beat it sum to no more than this.
RISK = 0.05
# Handouts that differ by less than this share of the noise's standard deviation are as good as each other.
NEGLIGIBLE = 0.1
FUTURES = 400
_Z = np.linspace(-6, 6, 241)
_TAIL = np.array([NormalDist().cdf(-z) for z in _Z])


def judge(means: Floats, covariance: Floats, noise: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each row of `means` (cases × handouts): whether its leader is settled, and which others are as good."""
    leaders, variances = means.argmax(axis=1), covariance.diagonal()
    leads = means.max(axis=1, keepdims=True) - means
    errors = np.sqrt(np.maximum(variances[leaders, None] + variances - 2 * covariance[leaders], 1e-18 * noise**2))
    others = np.arange(means.shape[1]) != leaders[:, None]
    as_good = others & (leads + NormalDist().inv_cdf(1 - RISK) * errors < NEGLIGIBLE * noise)
    risks = np.interp(leads / errors, _Z, _TAIL) * (others & ~as_good)
    return risks.sum(axis=1) <= RISK, as_good


def students_needed(draws: Floats, noise: float) -> int:
    """The further students, spread evenly, with whom the leader would be settled in half of the plausible futures."""
    random, handouts = np.random.default_rng(0), draws.shape[1]
    mean, covariance = draws.mean(axis=0), np.cov(draws.T)
    truths = draws[random.choice(len(draws), FUTURES)] - mean
    luck = random.normal(size=truths.shape)
    more = max(10.0, handouts)
    while True:
        variance = noise**2 * handouts / more
        learning = np.linalg.solve(covariance + variance * np.eye(handouts), covariance)
        means = mean + (truths + luck * variance**0.5) @ learning
        if judge(means, variance * learning, noise)[0].mean() >= 0.5:
            return int(round(more, -1 if more < 200 else 2 - len(str(int(more)))))
        more *= 1.15
