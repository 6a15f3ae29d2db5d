"""Train the routing methods, and compare them by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from assessment.routing.adaptive import AdaptiveRouter, Paths
from assessment.routing.calibration import train_adaptive
from assessment.routing.comparison import MINIMUM_TO_COMPARE, Comparison, MethodScore
from assessment.routing.folds import complete, folds, full_test_bands, seeds_for
from assessment.routing.interface import DEFAULT_AGREEMENT, UNGROUPED, Grouping, Points, Router, Scale
from assessment.routing.items import ItemModel
from assessment.routing.methods import METHODS
from assessment.routing.outlook import band_chances
from assessment.routing.paper import RulesRouter, TreeRouter
from assessment.routing.ranges import wilson_range
from assessment.routing.replay import replay

FOLDS = 10
CURVE_PRICES = np.append(np.geomspace(0.3, 0.001, 25), 0)


@dataclass(frozen=True)
class Training:
    items: ItemModel
    routers: dict[str, Router]
    comparison: Comparison | None


def train_router(
    method: str,
    points: Points,
    scale: Scale,
    agreement: float = DEFAULT_AGREEMENT,
    *,
    grouping: Grouping = UNGROUPED,
    routed: Points | None = None,
) -> Router:
    """Points above a question's maximum count as that maximum.

    `routed` holds adaptive attempts. Only the adaptive method can allow for who was asked what, so only it uses them.
    """
    points = np.clip(points, 0, scale.maxima)
    if method == "adaptive":
        return train_adaptive(points, scale, agreement, grouping, routed)
    return TreeRouter.train(points, scale) if method == "c45" else RulesRouter.train(points, scale)


def train_all(
    points: Points,
    scale: Scale,
    agreement: float = DEFAULT_AGREEMENT,
    progress: Callable[[float], None] | None = None,
    *,
    grouping: Grouping = UNGROUPED,
    routed: Points | None = None,
) -> Training:
    """Train every method and compare them. `progress` hears the share of the work done, ending with 1."""

    def train(results: Points) -> dict[str, Router]:
        return {
            each: train_router(each, results, scale, agreement, grouping=grouping, routed=routed) for each in METHODS
        }

    report = progress or (lambda _: None)
    points = np.clip(points, 0, scale.maxima)
    routers, can_compare = train(points), len(complete(points)) >= MINIMUM_TO_COMPARE
    comparison = _compare(points, scale, grouping, train, report) if can_compare else None
    report(1.0)
    adaptive = routers["adaptive"]
    assert isinstance(adaptive, AdaptiveRouter)
    return Training(adaptive.items, routers, comparison)


def _compare(
    points: Points,
    scale: Scale,
    grouping: Grouping,
    train: Callable[[Points], dict[str, Router]],
    report: Callable[[float], None],
) -> Comparison:
    """Each fold trains from nothing, stop included, so its held-out students shape nothing that places them."""
    truths = []
    outcomes: dict[str, list[NDArray[np.intp]]] = {method: [] for method in METHODS}
    seeds = seeds_for([len(held_out) for _, held_out in folds(points, FOLDS)])
    for fold, (training, held_out) in enumerate(folds(points, FOLDS)):
        report((fold + 1) / (FOLDS + 1))
        truths.append(full_test_bands(held_out, scale))
        for method, router in train(training).items():
            outcomes[method].append(_place(router, held_out, seeds[fold], grouping))

    truth = np.concatenate(truths)
    joined = {method: np.concatenate(parts, axis=-1) for method, parts in outcomes.items()}
    scores = {method: _score(truth, outcome[0], scale.band_count) for method, outcome in joined.items()}
    curve = {float(lengths.mean()): float((bands == truth).mean()) for bands, lengths in joined["adaptive"][::-1]}
    # Not cross-validated: where two bands nearly tie, holding students out tips the guess against them.
    baseline = float(np.bincount(truth).max() / len(truth))
    return Comparison(len(truth), baseline, scores, sorted(curve.items()))


def _place(router: Router, students: Points, seeds: NDArray[np.intp], grouping: Grouping) -> NDArray[np.intp]:
    """Return stops × (band, length) × students. The router's own stop is first; the adaptive method adds its curve."""
    if isinstance(router, AdaptiveRouter):
        paths = Paths.follow(replace(router, price=0), students, seeds, grouping)
        lengths, reaching = paths.stop_at(np.append(router.price, CURVE_PRICES))
        return np.stack([band_chances(reaching, router.items.caution).argmax(axis=0), lengths], axis=1)
    replays = replay(router, students, seeds, grouping)
    return np.array([[[each.last.band for each in replays], [len(each.asked) for each in replays]]])


def _score(truth: NDArray[np.intp], outcome: NDArray[np.intp], band_count: int) -> MethodScore:
    bands, lengths = outcome
    confusion = np.zeros((band_count, band_count), dtype=int)
    np.add.at(confusion, (truth, bands), 1)
    agreed = float((bands == truth).mean())
    return MethodScore(agreed, *wilson_range(agreed, len(truth)), float(lengths.mean()), confusion.tolist())
