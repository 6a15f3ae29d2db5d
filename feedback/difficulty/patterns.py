"""Topics, and pairs of topics, that one learner finds harder or easier than the rest of their reading."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from feedback.difficulty.model import Model
from feedback.difficulty.records import JUST_RIGHT, Array, Documents, Ratings

Texts = NDArray[np.bool_]

MOST_RATINGS = 200
# A text is "on" each topic that makes up this much of it.
LEAST_SHARE = 0.25
FEWEST_TEXTS = 4
# The chance that a learner who has no pattern is shown one. It is split between all that are tested.
FALSE_ALARMS = 0.05
# Stars are whole, so a few equal ratings do not show that there is no noise.
LEAST_VARIANCE = 0.25


@dataclass(frozen=True)
class Pattern:
    """Texts on `topics` are too hard, or too easy. For a pair, read "the first with the second"."""

    topics: tuple[int, ...]  # one or two columns of the mixtures
    is_hard: bool
    count: int  # how many of the learner's ratings it rests on
    mean: float  # their stars: at least 3.5 if hard, and at most 2.5 if easy
    # What it was compared with: for a pair, texts on the first topic without the second, and otherwise all other texts.
    other_mean: float


def find_patterns(model: Model, documents: Documents, ratings: Ratings) -> list[Pattern]:
    """From one learner's own ratings, pairs first and then the clearest first. Under eight ratings give none.

    A pattern must stand out in a t-test after wording is allowed for, with Bonferroni's correction.
    """
    latest = ratings[-MOST_RATINGS:]
    on = (documents.mixtures[latest.documents] >= LEAST_SHARE).T  # (topics, ratings)
    beyond_wording = latest.stars - model.wording(documents.readability[latest.documents])
    together = on.astype(float) @ on.T
    singles = np.flatnonzero(together.diagonal() >= FEWEST_TEXTS).tolist()
    pairs = np.argwhere(np.triu(together, 1) >= FEWEST_TEXTS).tolist()

    def judge(topics: tuple[int, ...], texts: Texts, others: Texts, tests: int) -> tuple[float, Pattern] | None:
        if min(texts.sum(), others.sum()) < FEWEST_TEXTS:
            return None
        mean, other_mean = float(latest.stars[texts].mean()), float(latest.stars[others].mean())
        side = np.sign(mean - JUST_RIGHT)
        clarity = side * _difference(beyond_wording[texts], beyond_wording[others])
        # Half the alarms go to pairs and half to single topics, and each test has two sides.
        needed = NormalDist().inv_cdf(1 - FALSE_ALARMS / (4 * tests))
        if min(abs(mean - JUST_RIGHT), side * (mean - other_mean)) < 0.5 or clarity < needed:
            return None
        return clarity, Pattern(topics, bool(side > 0), int(texts.sum()), mean, other_mean)

    of_pairs = []
    unexplained = np.ones(len(latest), dtype=bool)
    for pair in pairs:
        both = on[pair[0]] & on[pair[1]]
        # It must differ from each of its topics that the learner has also met alone, or that topic would explain it.
        alone = {(one, other): on[one] & ~both for one, other in (pair, pair[::-1])}
        sides = [
            judge(topics, both, texts, len(pairs)) for topics, texts in alone.items() if texts.sum() >= FEWEST_TEXTS
        ]
        if sides and all(sides):
            of_pairs.append(max(filter(None, sides), key=lambda side: side[0]))
            unexplained &= ~both
    of_singles = [judge((one,), on[one] & unexplained, ~on[one] & unexplained, len(singles)) for one in singles]
    return [
        pattern
        for found in (of_pairs, filter(None, of_singles))
        for _, pattern in sorted(found, key=lambda each: -each[0])
    ]


def _difference(first: Array, second: Array) -> float:
    """Student's t for two means, as a normal deviate by Wallace's (1959) approximation."""
    freedom = len(first) + len(second) - 2
    variance = max((len(first) * first.var() + len(second) * second.var()) / freedom, LEAST_VARIANCE)
    t = float(first.mean() - second.mean()) / math.sqrt(variance * (1 / len(first) + 1 / len(second)))
    return math.copysign(math.sqrt(freedom * math.log1p(t * t / freedom)), t) * (8 * freedom + 1) / (8 * freedom + 3)
