"""Take a student's recorded answers through a router, showing it only those that it asks for."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from assessment.routing.adaptive import AdaptiveRouter
from assessment.routing.interface import Router, Step
from assessment.routing.items import Array


@dataclass(frozen=True)
class Replay:
    asked: list[int]
    # Its `question` is None, unless the router needed one that the student was never asked.
    last: Step


def replay(router: Router, points: Array) -> Replay:
    """A question with no recorded answer is never scored: the adaptive method picks another, and the others halt."""
    missing = np.flatnonzero(np.isnan(points)).tolist()
    decide = partial(router.step, unavailable=missing) if isinstance(router, AdaptiveRouter) else router.step
    answers: dict[int, float] = {}
    while (step := decide(answers)).question is not None and step.question not in missing:
        answers[step.question] = float(points[step.question])
    if missing and step.question is None:
        step = router.step(answers)
    return Replay(list(answers), step)
