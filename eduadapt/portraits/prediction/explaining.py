"""What matters to a model: logistic weights, split counts and permutation importance."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from eduadapt.portraits.prediction.inputs import Encoding, Matrix
from eduadapt.portraits.prediction.models import Additive, Blend
from eduadapt.portraits.prediction.options import SMALLEST_GROUP, Method
from eduadapt.portraits.prediction.quality import auc
from eduadapt.portraits.prediction.report import Ranked, Weight
from eduadapt.portraits.prediction.validation import FOLDS, Validation
from eduadapt.trees.examples import Indices

# A small class is shuffled several times over to make up the first number, and a large one sampled down to the second.
FEWEST_SHUFFLED, MOST_SHUFFLED = 400, 2000
MOST_TELLING = 20
LEAST_NEEDED = 0.01  # of AUC
LEAST_Z = 3


def logistic_weights(logistic: Blend, encoding: Encoding, matrix: Matrix) -> list[Weight]:
    (lines,) = logistic.members
    assert isinstance(lines, Additive)
    spreads = matrix.clip(lines.lows, lines.highs).std(axis=0)
    weights = [
        Weight(term.column, term.level, float(slope * (spread if term.level is None else 1)))
        for term, slope, spread in zip(encoding.terms, lines.slopes, spreads, strict=True)
        if term.level is None or round(term.usual * len(matrix)) >= SMALLEST_GROUP
    ]
    return sorted(weights, key=lambda each: -abs(each.weight))


def split_counts(trees: Blend, encoding: Encoding) -> list[Ranked]:
    return _ranked(Counter(encoding.terms[term].column for term in trees.splits()))


def importance(validation: Validation, method: Method, encoding: Encoding, cohorts: Indices) -> list[Ranked]:
    """The AUC that held-out students lose when they take one column from others at random (Breiman 2001)."""
    matrix, passed, random = validation.matrix, validation.passed, np.random.default_rng(0)
    rows = np.concatenate([np.flatnonzero(own)[: MOST_SHUFFLED // 2] for own in (passed, ~passed)])
    rows = rows.repeat(-(-FEWEST_SHUFFLED // len(rows)))
    chances = np.empty((1 + len(encoding.places), len(rows)))  # as they are, then with each column shuffled
    for fold in range(FOLDS):
        own, model = validation.folds[rows] == fold, validation.model(method, fold)
        kept = matrix[rows[own]]
        others = matrix[random.integers(len(matrix), size=len(kept))]
        chances[0, own] = model.chances(kept)
        for column, places in enumerate(encoding.places.values(), 1):
            shuffled = kept.copy()
            shuffled[:, places] = others[:, places]
            chances[column, own] = model.chances(shuffled)
    whole, *without = (auc(each, passed[rows], cohorts[rows]) for each in chances)
    return _ranked({name: whole - left for name, left in zip(encoding.places, without, strict=True)})


def telling(validation: Validation, encoding: Encoding, important: list[Ranked]) -> list[str]:
    """The columns that may be given as reasons: the model needs them, or they clearly go with passing by themselves.

    Importance alone would pass over homework, say, wherever attendance can stand in for it.
    """
    matrix, passed = validation.matrix - validation.matrix.mean(axis=0), validation.passed - validation.passed.mean()
    z_scores = np.abs(passed @ matrix) / np.maximum(np.linalg.norm(matrix, axis=0) * passed.std(), 1e-12)
    alone = _ranked({name: float(z_scores[places].max()) for name, places in encoding.places.items()})
    needed = [each.column for each in important if each.value >= LEAST_NEEDED]
    return list(dict.fromkeys([*needed, *(each.column for each in alone if each.value >= LEAST_Z)]))[:MOST_TELLING]


def _ranked(values: Mapping[str, float]) -> list[Ranked]:
    return [Ranked(name, value) for name, value in sorted(values.items(), key=lambda item: -item[1])]
