"""Take students' recorded answers through a router, showing it only those that it asks for."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from assessment.routing.adaptive import AdaptiveRouter, Paths
from assessment.routing.folds import complete
from assessment.routing.interface import Points, Router, Step
from assessment.routing.items import Array
from assessment.routing.outlook import band_chances

BATCH = 500


@dataclass(frozen=True)
class Replay:
    asked: list[int]
    # Its `question` is None, unless the router still needed one that the student was never asked.
    last: Step


def replay(router: Router, points: Points) -> list[Replay]:
    """A question with no recorded answer is never scored: the adaptive method picks another, and the others halt."""
    done: dict[int, Replay] = {}
    if isinstance(router, AdaptiveRouter):
        rows = complete(points).tolist()
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            done.update(zip(batch, _replay_together(router, points[batch]), strict=True))
    return [done.get(row) or _replay_one(router, student) for row, student in enumerate(points)]


def _replay_one(router: Router, points: Array) -> Replay:
    missing = np.flatnonzero(np.isnan(points)).tolist()
    decide = partial(router.step, unavailable=missing) if isinstance(router, AdaptiveRouter) else router.step
    answers: dict[int, float] = {}
    while (step := decide(answers)).question is not None and step.question not in missing:
        answers[step.question] = float(points[step.question])
    return Replay(list(answers), router.step(answers) if missing else step)


def _replay_together(router: AdaptiveRouter, points: Points) -> list[Replay]:
    paths = Paths.follow(router.items, points, router.price)
    lengths, reaching = paths.stop_at(np.array([router.price]))
    chances = band_chances(reaching[:, 0], router.items.caution).T
    return [
        Replay(turns.argsort()[:length].tolist(), Step(None, int(bands.argmax()), float(bands.max())))
        for turns, length, bands in zip(paths.turns, lengths[0], chances, strict=True)
    ]
