"""Take students' recorded answers through a router, showing it only those that it asks for."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from assessment.routing.adaptive import AdaptiveRouter, Paths
from assessment.routing.choosing import Indexes
from assessment.routing.folds import complete
from assessment.routing.interface import UNGROUPED, Grouping, Points, Router, Steering, Step
from assessment.routing.items import Array
from assessment.routing.outlook import band_chances
from assessment.routing.steering import next_step

BATCH = 500


@dataclass(frozen=True)
class Replay:
    asked: list[int]
    # Its `question` is None, unless the router still needed one that the student was never asked.
    last: Step
    skipped: tuple[int, ...] = ()


def replay(
    router: Router,
    points: Points,
    seeds: Indexes | None = None,
    grouping: Grouping = UNGROUPED,
    *,
    skips: int = 0,
) -> list[Replay]:
    """A question with no recorded answer is never scored: the adaptive method picks another, and the others halt.

    Seeds are row numbers unless given. With `skips`, students put off the first so many questions that they would get
    wrong, which only the adaptive method offers.
    """
    seeds = np.arange(len(points)) if seeds is None else seeds
    done: dict[int, Replay] = {}
    if isinstance(router, AdaptiveRouter) and not skips:
        rows = complete(points).tolist()
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            done.update(zip(batch, _replay_together(router, points[batch], seeds[batch], grouping), strict=True))
    return [
        done.get(row) or _replay_one(router, student, Steering(seed, grouping.topics, grouping.passages), skips)
        for row, (student, seed) in enumerate(zip(points, seeds.tolist(), strict=True))
    ]


def would_get_wrong(router: AdaptiveRouter, points: Array) -> NDArray[np.bool_]:
    """With partial credit, that is earning less than half."""
    return router.items.shares(points) < 0.5


def _replay_one(router: Router, points: Array, steering: Steering, skips: int) -> Replay:
    missing = np.flatnonzero(np.isnan(points)).tolist()
    dreaded = would_get_wrong(router, points) if isinstance(router, AdaptiveRouter) else np.zeros(len(points), bool)
    answers: dict[int, float] = {}
    while (step := next_step(router, answers, steering, missing)).question is not None and step.question not in missing:
        if len(steering.skipped) < skips and dreaded[step.question] and step.question not in steering.skipped:
            steering = replace(steering, skipped=(*steering.skipped, step.question), has_just_skipped=True)
        else:
            answers[step.question] = float(points[step.question])
            steering = replace(steering, has_just_skipped=False)
    return Replay(list(answers), next_step(router, answers, steering) if missing else step, steering.skipped)


def _replay_together(router: AdaptiveRouter, points: Points, seeds: Indexes, grouping: Grouping) -> list[Replay]:
    paths = Paths.follow(router, points, seeds, grouping)
    lengths, reaching = paths.stop_at(np.array([router.price]))
    chances = band_chances(reaching[:, 0], router.items.caution).T
    return [
        Replay(turns.argsort()[:length].tolist(), Step(None, int(bands.argmax()), float(bands.max())))
        for turns, length, bands in zip(paths.turns, lengths[0], chances, strict=True)
    ]
