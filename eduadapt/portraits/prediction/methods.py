"""The five methods. Each names its learners, and says how their held-out chances decide the mix."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.optimize import minimize

from eduadapt.portraits.prediction import additive, growing
from eduadapt.portraits.prediction.inputs import Encoding, Flags, Matrix
from eduadapt.portraits.prediction.models import Mix, Model, to_chance, to_log_odds
from eduadapt.portraits.prediction.options import Method, Options
from eduadapt.portraits.prediction.quality import auc
from eduadapt.trees.examples import Floats, first_best

FUSION_WEIGHTS = [step / 10 for step in range(11)]
# By the number of folds held out. More trees only steady a forest, so those that are not kept can be smaller.
FOREST_SIZES = (200, 50, 25)
# Half for the regression, and half for the two kinds of trees.
USUAL_WEIGHTS = (0.5, 0.25, 0.25)
# Prior standard deviations in the ensemble: of a weight from its usual share, of their sum, and of the intercept.
WEIGHT_SPREAD, SLOPE_SPREAD, INTERCEPT_SPREAD = 0.12, 0.15, 0.2


class Learner(Enum):
    STRAIGHT = auto()
    BENDING = auto()
    FOREST = auto()
    BOOSTED = auto()
    TREE = auto()

    def fit(self, matrix: Matrix, passed: Flags, encoding: Encoding, options: Options, held_out: int) -> list[Model]:
        """A model for each setting that is tried, the simplest first."""
        match self:
            case Learner.STRAIGHT:
                return additive.straight_lines(matrix, passed)
            case Learner.BENDING:
                return additive.bending_lines(matrix, passed, encoding)
            case Learner.FOREST:
                return growing.forest(matrix, passed, FOREST_SIZES[held_out])
            case Learner.BOOSTED:
                return growing.boosted(matrix, passed)
            case Learner.TREE:
                return growing.single_tree(matrix, passed, encoding, options)


@dataclass(frozen=True)
class Recipe:
    learners: tuple[Learner, ...]
    choose_mix: Callable[[list[Floats], Flags], Mix] = lambda chances, passed: Mix([1.0])


def fusion_mix(logistic_weight: float) -> Mix:
    return Mix([logistic_weight, 1 - logistic_weight])


def _fuse(chances: list[Floats], passed: Flags) -> Mix:
    """The weight with the highest AUC; of those that tie, the most even."""
    mixes = [fusion_mix(weight) for weight in sorted(FUSION_WEIGHTS, key=lambda weight: abs(weight - 0.5))]
    return mixes[first_best(np.array([auc(mix.of(chances), passed) for mix in mixes]))]


def _stack(chances: list[Floats], passed: Flags) -> Mix:
    """Weigh and calibrate in one regression on the members' log-odds, shrunk towards the usual weights."""
    count, base = len(chances), float(np.log(passed.mean() / (1 - passed.mean())))
    design = np.column_stack([to_log_odds(np.array(chances)).T - base, np.ones(len(passed))])
    usual = np.append(USUAL_WEIGHTS, 0)
    precision = np.diag(np.append(np.zeros(count), INTERCEPT_SPREAD**-2))
    precision[:count, :count] = (np.eye(count) - 1 / count) / WEIGHT_SPREAD**2 + SLOPE_SPREAD**-2

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds, pull = design @ weights + base, precision @ (weights - usual)
        value = (np.logaddexp(0, log_odds) - passed * log_odds).sum() + pull @ (weights - usual) / 2
        return float(value), (to_chance(log_odds) - passed) @ design + pull

    bounds = [(0, np.inf)] * count + [(-np.inf, np.inf)]
    *weights, shift = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x.tolist()
    return Mix(weights, shift + base * (1 - sum(weights)))


RECIPES = {
    Method.ENSEMBLE: Recipe((Learner.BENDING, Learner.FOREST, Learner.BOOSTED), _stack),
    Method.LOGISTIC: Recipe((Learner.STRAIGHT,)),
    Method.TREE: Recipe((Learner.TREE,)),
    Method.BOOSTED: Recipe((Learner.BOOSTED,)),
    Method.FUSION: Recipe((Learner.STRAIGHT, Learner.BOOSTED), _fuse),
}
