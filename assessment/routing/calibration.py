"""Set the adaptive method's caution and stop, so that it agrees with the full test as often as the teacher asks."""

from dataclasses import replace

import numpy as np

from assessment.routing.adaptive import AdaptiveRouter, Paths
from assessment.routing.fitting import fit_items
from assessment.routing.interface import Points, Scale
from assessment.routing.items import Array, ItemModel
from assessment.routing.outlook import band_chances

PRICES = np.geomspace(1, 1e-4, 61)
SIMULATED = 500


def train_adaptive(points: Points, scale: Scale, agreement: float) -> AdaptiveRouter:
    model = replace(fit_items(points, scale), caution=1.05)
    _, reaching = Paths.follow(model, simulate(model, SIMULATED), PRICES[-1]).stop_at(PRICES)
    stated = band_chances(reaching, model.caution).max(axis=0).mean(axis=1)
    return AdaptiveRouter(model, float(np.exp(np.interp(agreement, np.maximum.accumulate(stated), np.log(PRICES)))))


def simulate(model: ItemModel, students: int) -> Array:
    """Full results of students spread evenly over the model's population."""
    abilities = np.searchsorted(model.population.cumsum(), (np.arange(students) + 0.5) / students)
    below = model.curves.chances.cumsum(axis=1)[:, :-1, abilities]
    draws = np.random.default_rng(0).random((len(model.maxima), 1, students))
    return np.take_along_axis(model.levels, (draws > below).sum(axis=1), axis=1).T * model.maxima
