"""Logistic regression with a ridge penalty: on straight lines as in the paper, or on lines that may bend."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.linear_model import LogisticRegression

from eduadapt.portraits.prediction.inputs import Encoding, Flags, Matrix
from eduadapt.portraits.prediction.models import Additive, Model
from eduadapt.trees.examples import Floats, Indices

# The prior variances of a weight that are tried, which scikit-learn calls C.
VARIANCES = (0.003, 0.015, 0.06, 0.25, 1.0)
KNOTS = np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
# A bend counts for this much beside the straight line, whose standard deviation is 1.
BEND = 0.7


@dataclass(frozen=True)
class Ramps:
    """What a regression gives weights to. The larger a ramp's scale, the less its slope is shrunk."""

    terms: Indices
    lows: Floats
    highs: Floats
    scales: Floats

    def design(self, matrix: Matrix) -> tuple[Floats, Floats]:
        """The ramps' values, scaled and centred, and the means that were taken off."""
        design = matrix[:, self.terms].clip(self.lows, self.highs)
        means = design.mean(axis=0)
        design -= means
        design *= self.scales
        return design, means


def straight_lines(matrix: Matrix, passed: Flags) -> list[Model]:
    return _regress(_ramps(matrix, bends=False), matrix, passed)


def bending_lines(matrix: Matrix, passed: Flags, encoding: Encoding) -> list[Model]:
    """Linear splines. A column that says more by itself is shrunk less, so that weak ones do not drown a strong one."""
    ramps = _ramps(matrix, bends=True)
    design, _ = ramps.design(matrix)
    # Each ramp's squared correlation with the outcome, with that of pure noise added.
    strengths = (passed @ design) ** 2 / (np.einsum("ij,ij->j", design, design) * passed.var() * len(passed) + 1e-12)
    by_term = np.zeros(matrix.shape[1])
    np.maximum.at(by_term, ramps.terms, strengths + 1 / len(passed))
    for places in encoding.places.values():
        by_term[places] = (by_term[places] + by_term[places].mean()) / 2
    del design
    shares = by_term[ramps.terms] / by_term[ramps.terms].mean()
    return _regress(Ramps(ramps.terms, ramps.lows, ramps.highs, ramps.scales * np.sqrt(shares)), matrix, passed)


def _ramps(matrix: Matrix, *, bends: bool) -> Ramps:
    """Lines stop at the 1st and 99th percentiles, so that one mistyped number cannot decide a prediction."""
    found = []
    for term, values in enumerate(matrix.T.astype(np.float64)):
        knots = np.unique(np.quantile(values, KNOTS, method="nearest"))
        if len(knots) < 3:
            low, high = knots if len(knots) == 2 else (values.min(), values.max())
            found.append((term, low, high, 1 / (high - low) if high > low else 0))
            continue
        found.append((term, knots[0], knots[-1], 1 / values.clip(knots[0], knots[-1]).std()))
        if bends:
            found += [(term, low, high, BEND / (high - low)) for low, high in pairwise(knots)]
    terms, lows, highs, scales = np.array(found, dtype=np.float64).T
    return Ramps(terms.astype(np.intp), lows, highs, scales)


def _regress(ramps: Ramps, matrix: Matrix, passed: Flags) -> list[Model]:
    design, means = ramps.design(matrix)
    regression = LogisticRegression(warm_start=True, tol=3e-4, max_iter=300)
    models: list[Model] = []
    for variance in VARIANCES:
        regression.C = variance
        slopes = regression.fit(design, passed).coef_[0] * ramps.scales
        intercept = float(regression.intercept_[0] - slopes @ means)
        models.append(Additive(ramps.terms, ramps.lows, ramps.highs, slopes, intercept))
    return models
