"""Train the routing methods, and compare them by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assessment.routing.adaptive import AdaptiveRouter, Paths
from assessment.routing.calibration import train_adaptive
from assessment.routing.comparison import MINIMUM_TO_COMPARE, Comparison, MethodScore
from assessment.routing.folds import complete, folds, full_test_bands
from assessment.routing.interface import DEFAULT_AGREEMENT, Points, Router, Scale
from assessment.routing.items import ItemModel
from assessment.routing.methods import METHODS
from assessment.routing.outlook import band_chances
from assessment.routing.paper import RulesRouter, TreeRouter
from assessment.routing.ranges import wilson_range
from assessment.routing.replay import replay

FOLDS = 10
CURVE_PRICES = np.append(np.geomspace(0.3, 0.001, 25), 0)

_TRAINERS: dict[str, Callable[[Points, Scale, float], Router]] = {
    "adaptive": train_adaptive,
    "c45": lambda points, scale, _: TreeRouter.train(points, scale),
    "rules": lambda points, scale, _: RulesRouter.train(points, scale),
}


@dataclass(frozen=True)
class Training:
    items: ItemModel
    routers: dict[str, Router]
    comparison: Comparison | None


def train_router(method: str, points: Points, scale: Scale, agreement: float = DEFAULT_AGREEMENT) -> Router:
    """Points above a question's maximum count as that maximum."""
    return _TRAINERS[method](np.clip(points, 0, scale.maxima), scale, agreement)


def train_all(
    points: Points,
    scale: Scale,
    agreement: float = DEFAULT_AGREEMENT,
    progress: Callable[[float], None] | None = None,
) -> Training:
    """Train every method and compare them. `progress` hears the share of the work done, ending with 1."""
    report = progress or (lambda _: None)
    points = np.clip(points, 0, scale.maxima)
    routers = {method: train_router(method, points, scale, agreement) for method in METHODS}
    comparison = _compare(points, scale, agreement, report) if len(complete(points)) >= MINIMUM_TO_COMPARE else None
    report(1.0)
    adaptive = routers["adaptive"]
    assert isinstance(adaptive, AdaptiveRouter)
    return Training(adaptive.items, routers, comparison)


def _compare(points: Points, scale: Scale, agreement: float, report: Callable[[float], None]) -> Comparison:
    """Each fold trains from nothing, stop included, so its held-out students shape nothing that places them."""
    truths, commonest = [], []
    outcomes: dict[str, list[NDArray[np.intp]]] = {method: [] for method in METHODS}
    for done, (training, held_out) in enumerate(folds(points, FOLDS), start=1):
        report(done / (FOLDS + 1))
        truths.append(full_test_bands(held_out, scale))
        commonest.append(np.full(len(held_out), np.bincount(full_test_bands(training, scale)).argmax()))
        for method in METHODS:
            outcomes[method].append(_place(train_router(method, training, scale, agreement), held_out))

    truth = np.concatenate(truths)
    joined = {method: np.concatenate(parts, axis=-1) for method, parts in outcomes.items()}
    scores = {method: _score(truth, outcome[0], scale.band_count) for method, outcome in joined.items()}
    curve = {float(lengths.mean()): float((bands == truth).mean()) for bands, lengths in joined["adaptive"][::-1]}
    return Comparison(len(truth), float((np.concatenate(commonest) == truth).mean()), scores, sorted(curve.items()))


def _place(router: Router, students: Points) -> NDArray[np.intp]:
    """Return stops × (band, length) × students. The router's own stop is first; the adaptive method adds its curve."""
    if isinstance(router, AdaptiveRouter):
        lengths, reaching = Paths.follow(router.items, students, 0).stop_at(np.append(router.price, CURVE_PRICES))
        return np.stack([band_chances(reaching, router.items.caution).argmax(axis=0), lengths], axis=1)
    replays = replay(router, students)
    return np.array([[[each.last.band for each in replays], [len(each.asked) for each in replays]]])


def _score(truth: NDArray[np.intp], outcome: NDArray[np.intp], band_count: int) -> MethodScore:
    bands, lengths = outcome
    confusion = np.zeros((band_count, band_count), dtype=int)
    np.add.at(confusion, (truth, bands), 1)
    agreed = float((bands == truth).mean())
    return MethodScore(agreed, *wilson_range(agreed, len(truth)), float(lengths.mean()), confusion.tolist())
