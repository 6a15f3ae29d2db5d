"""Set the adaptive method's caution and stop, so that it agrees with the full test as often as the teacher asks.

Counting agreements among 25 or 120 pilot students would be mostly noise. So held-out students only test how honest
the model's chances are, which their exact totals show far more precisely. The stop is then set where the mean honest
confidence, over those students and simulated ones, meets the request.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from assessment.routing.adaptive import FINISHED, AdaptiveRouter, Paths
from assessment.routing.fitting import fit_items
from assessment.routing.folds import folds, full_test_bands, seeds_for
from assessment.routing.interface import UNGROUPED, Grouping, Points, Scale
from assessment.routing.items import Array, ItemModel, normalise
from assessment.routing.outlook import Outlook, band_chances, temper

CAUTIONS = np.geomspace(0.6, 3, 41)
FOLDS = 4
SIMULATED = 400
MOST_HELD_OUT = 1200
# No real test fits its model exactly, so before any evidence the model is taken to be a little too sure.
USUAL_CAUTION = 1.1
CAUTION_SPREAD = 0.12
# The caution used is this quantile of what the evidence allows, so a smaller pilot gets a wider margin.
CAUTION_QUANTILE = 0.7
# Totals are evidence about bands only up to a point: in a large pilot, the bands themselves decide.
MOST_TOTALS = 150
# With lopsided bands, guessing the commonest may meet the request. The quiz must still halve that guess's mistakes.
MISTAKES_LEFT = 0.5
HIGHEST_RAISED_TARGET = 0.995


def train_adaptive(
    points: Points, scale: Scale, agreement: float, grouping: Grouping = UNGROUPED, routed: Points | None = None
) -> AdaptiveRouter:
    """`routed` holds adaptive attempts. They teach about the questions, but are never held out, even if complete."""

    def fit(results: Points) -> ItemModel:
        return fit_items(results if routed is None else np.concatenate([results, routed]), scale)

    model = fit(points)
    target = _target(model, agreement)
    cohorts = [(model, simulate(model, SIMULATED))]
    cohorts += [(fit(rest), held_out[: MOST_HELD_OUT // FOLDS]) for rest, held_out in folds(points, FOLDS)]
    seeds = seeds_for([len(students) for _, students in cohorts])

    # Prices come out near 2 (1 - target) / √questions, so following students all the way to certainty is rarely needed.
    # The price of staying in a passage shapes the paths, so it is fixed beforehand, at the expected price.
    usual_price = float(2 * (1 - target) / np.sqrt(len(scale.maxima)))
    for lowest_price, passage_price in ((0.4 * usual_price, usual_price), (0.0, 0.0)):
        paths = [
            Paths.follow(AdaptiveRouter(fitted, lowest_price, passage_price), students, theirs, grouping)
            for (fitted, students), theirs in zip(cohorts, seeds, strict=True)
        ]
        rough_price = max(_price_for(target, paths, USUAL_CAUTION), lowest_price)
        caution = _caution([_Trial.of(*cohorts[fold], paths[fold], rough_price) for fold in range(1, len(cohorts))])
        price = _price_for(target, paths, caution)
        if price >= lowest_price:
            break
    return AdaptiveRouter(replace(model, caution=caution), price, passage_price)


def simulate(model: ItemModel, students: int) -> Points:
    """Full results of students spread evenly over the model's population."""
    abilities = np.searchsorted(model.population.cumsum(), (np.arange(students) + 0.5) / students)
    below = model.curves.chances.cumsum(axis=1)[:, :-1, abilities]
    draws = np.random.default_rng(0).random((len(model.maxima), 1, students))
    return np.take_along_axis(model.levels, (draws > below).sum(axis=1), axis=1).T * model.maxima


def _target(model: ItemModel, agreement: float) -> float:
    commonest = band_chances(Outlook.of_student(model, {}).reaching_cuts()[:, 0], 1).max()
    return max(agreement, min(1 - MISTAKES_LEFT * (1 - float(commonest)), HIGHEST_RAISED_TARGET))


def _price_for(target: float, paths: list[Paths], caution: float) -> float:
    """The highest price at which mean confidence meets the target, or 0 if these paths end too soon to meet it."""
    worth = np.concatenate([each.worth for each in paths])
    confidence = band_chances(np.concatenate([each.reaching for each in paths], axis=1), caution).max(axis=0)
    # Lowering the price buys further answers, the worthiest first, and each changes one student's confidence.
    bought = worth[:, 1:] >= FINISHED
    prices, group = np.unique(-worth[:, :-1][bought].clip(0, 1).round(9), return_inverse=True)
    gains = np.bincount(group, np.diff(confidence)[bought]) / len(worth)
    enough = np.flatnonzero(confidence[:, 0].mean() + gains.cumsum() >= target)
    if target >= 1 or not len(enough):
        return 0.0
    # Many students share their first answers. Halfway to the next worth, rounding cannot stop them by mistake.
    return float(-prices[enough[0] : enough[0] + 2].mean())


@dataclass(frozen=True)
class _Trial:
    """The log of the chance that held-out students' true totals and bands were given: cautions × students."""

    totals: Array
    bands: Array

    @classmethod
    def of(cls, model: ItemModel, students: Points, paths: Paths, price: float) -> Self:
        lengths, reaching = paths.stop_at(np.array([price]))
        outlook = Outlook.of(model, np.where(paths.turns < lengths.T, students, np.nan))
        around = outlook.reaching(students.sum(axis=1) + np.outer([0, 1], outlook.lattice.step))
        at_least, above = temper(around[:, None, :], CAUTIONS[:, None])
        # One student in a hundred does something that no model foresees, and must not decide the matter.
        unforeseen = 0.01 * outlook.lattice.step / (outlook.available + outlook.lattice.step)
        bands = band_chances(reaching, CAUTIONS[:, None])[
            full_test_bands(students, model.scale), :, np.arange(len(students))
        ]
        return cls(np.log(np.maximum(at_least - above, 0) + unforeseen), np.log(bands.T + 1e-3))


def _caution(trials: list[_Trial]) -> float:
    logs = -((np.log(CAUTIONS / USUAL_CAUTION) / CAUTION_SPREAD) ** 2) / 2
    students = sum(trial.totals.shape[1] for trial in trials)
    for trial in trials:
        logs += min(MOST_TOTALS / students, 1) * trial.totals.sum(axis=1) + trial.bands.sum(axis=1)
    chances = normalise(logs)[0]
    return float(np.interp(CAUTION_QUANTILE, chances.cumsum() - chances / 2, CAUTIONS))
