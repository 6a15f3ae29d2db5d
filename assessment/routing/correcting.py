"""Carry a fitted test over a regrade, so that estimates can be corrected at once and by nothing else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assessment.routing.fitting import USUAL_SLOPE_SPREAD
from assessment.routing.interface import Points, Scale
from assessment.routing.items import IMPOSSIBLE, ItemModel, normalise
from assessment.routing.outlook import Outlook

SLOPES = np.linspace(0, 3, 16)
INTERCEPTS = np.linspace(-5, 5, 41)
INTERCEPT_SPREAD = 1.5


def keeping(model: ItemModel, questions: Sequence[int], scale: Scale) -> ItemModel:
    kept = list(questions)
    return replace(
        model, scale=scale, levels=model.levels[kept], intercepts=model.intercepts[kept], slopes=model.slopes[kept]
    )


def refitted(model: ItemModel, question: int, points: Points) -> ItemModel:
    """Fit one question afresh, as right or wrong, to abilities judged by the others. No results give a usual one."""
    answered = points[~np.isnan(points[:, question])]
    shares = model.shares(answered)[:, question]
    answered[:, question] = np.nan
    posterior = Outlook.of(model, answered).posterior

    odds = SLOPES[:, None, None] * model.abilities + INTERCEPTS[:, None]  # slopes × intercepts × abilities
    logs = odds @ (shares @ posterior) - np.logaddexp(0, odds) @ posterior.sum(axis=0)
    logs -= ((SLOPES[:, None] - np.median(model.slopes)) / USUAL_SLOPE_SPREAD) ** 2 / 2
    logs -= (INTERCEPTS / INTERCEPT_SPREAD) ** 2 / 2
    chances = normalise(logs.ravel())[0].reshape(logs.shape)

    levels, intercepts, slopes = model.levels.copy(), model.intercepts.copy(), model.slopes.copy()
    levels[question], intercepts[question] = 0, IMPOSSIBLE
    levels[question, 1], intercepts[question, :2] = 1, (0, chances.sum(axis=0) @ INTERCEPTS)
    slopes[question] = chances.sum(axis=1) @ SLOPES
    return replace(model, levels=levels, intercepts=intercepts, slopes=slopes)
