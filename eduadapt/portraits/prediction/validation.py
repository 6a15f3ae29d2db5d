"""Nested cross-validation: whatever predicts a fold was fitted, tuned and calibrated without it."""

from collections.abc import Callable, Collection
from itertools import combinations

import numpy as np

from eduadapt.portraits.prediction.inputs import Encoding, Flags, Matrix
from eduadapt.portraits.prediction.methods import RECIPES, Learner
from eduadapt.portraits.prediction.models import Blend, Model
from eduadapt.portraits.prediction.options import Method, Options
from eduadapt.portraits.prediction.quality import surprise
from eduadapt.trees.examples import Floats

FOLDS = 5
# Fits that only tune a fold's model learn from at most this many students. Those that tune the kept one have all.
MOST_FOR_TUNING = 4000

Folds = frozenset[int]


class Validation:
    """Fits each learner without every fold and every pair of folds, once for all the methods that use it.

    The fit without folds i and j predicts i when the model for j is tuned, and j when that for i is.
    """

    def __init__(
        self,
        matrix: Matrix,
        passed: Flags,
        encoding: Encoding,
        options: Options,
        methods: Collection[Method],
        progress: Callable[[float], None],
    ) -> None:
        # Sorted before they are shuffled, so that the order in which students came decides nothing.
        self.order = np.lexsort([passed, *matrix.T])[np.random.default_rng(0).permutation(len(passed))]
        self.matrix, self.passed = matrix[self.order], passed[self.order]
        self.folds = np.empty(len(passed), dtype=np.intp)
        self.folds[np.argsort(self.passed, kind="stable")] = np.arange(len(passed)) % FOLDS
        self._models: dict[tuple[Learner, Folds], list[Model]] = {}
        self._chances: dict[tuple[Learner, Folds], Floats] = {}  # settings × students; 0 for those learnt from
        learners = dict.fromkeys(learner for method in methods for learner in RECIPES[method].learners)
        sets = [frozenset(folds) for size in (2, 1, 0) for folds in combinations(range(FOLDS), size)]
        for done, without in enumerate(sets):
            is_held_out = np.isin(self.folds, list(without))
            rows = self._sample(~is_held_out) if len(without) == 2 else ~is_held_out
            for learner in learners:
                progress(done / len(sets))
                models = learner.fit(self.matrix[rows], self.passed[rows], encoding, options, len(without))
                chances = self._chances[learner, without] = np.zeros((len(models), len(passed)))
                chances[:, is_held_out] = [model.chances(self.matrix[is_held_out]) for model in models]
                if len(without) < 2:
                    self._models[learner, without] = models

    def model(self, method: Method, without: int | None = None) -> Blend:
        """The method's model of all the students, or of all but one fold."""
        outer = frozenset(() if without is None else [without])
        recipe, rows = RECIPES[method], self.folds != without
        members, chances = [], []
        for learner in recipe.learners:
            inner = [self._chances[learner, outer | {fold}] * (self.folds == fold) for fold in {*range(FOLDS)} - outer]
            by_setting = np.sum(inner, axis=0)[:, rows]
            best = int(np.argmin([surprise(each, self.passed[rows]) for each in by_setting]))
            members.append(self._models[learner, outer][best])
            chances.append(by_setting[best])
        return Blend(members, recipe.choose_mix(chances, self.passed[rows]))

    def held_out(self, method: Method) -> Floats:
        chances = np.empty(len(self.passed))
        for fold in range(FOLDS):
            chances[self.folds == fold] = self.model(method, fold).chances(self.matrix[self.folds == fold])
        return chances

    def _sample(self, rows: Flags) -> Flags:
        """The same share of each outcome, and at least one student with it."""
        share, kept = min(MOST_FOR_TUNING / rows.sum(), 1), np.zeros_like(rows)
        for own in (rows & self.passed, rows & ~self.passed):
            kept |= own & (own.cumsum() <= np.ceil(share * own.sum()))
        return kept
