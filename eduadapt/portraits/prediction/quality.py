"""How good held-out chances are."""

import numpy as np

from eduadapt.portraits.prediction.inputs import Flags
from eduadapt.portraits.prediction.models import to_log_odds
from eduadapt.portraits.prediction.options import Method
from eduadapt.portraits.prediction.report import CalibrationBin, Quality, RocPoint
from eduadapt.trees.examples import Floats, Indices

Z = 1.96
# Each student is tested by models that learnt from the others, and teaches those that test them. That counts every
# chance likeness twice, and so up to doubles the variance of a cross-validated AUC (Bengio and Grandvalet 2004).
CROSS_VALIDATION_VARIANCE = 2
ROC_POINTS = 100
MOST_BINS = 10
STUDENTS_IN_BIN = 20


def auc(scores: Floats, passed: Flags, cohorts: Indices | None = None) -> float:
    """The chance that someone who passed scores above someone of their cohort who failed. A tie counts as half."""
    halves = pairs = 0
    for own in _comparable(passed, cohorts):
        failing, passing = np.sort(scores[own & ~passed]), scores[own & passed]
        halves += int((failing.searchsorted(passing) + failing.searchsorted(passing, "right")).sum())
        pairs += len(failing) * len(passing)
    return halves / (2 * pairs) if pairs else 0.5


def auc_range(found: float, passed: Flags, cohorts: Indices | None = None, inflation: float = 1) -> tuple[float, float]:
    """Every AUC that the one found is within reach of (Newcombe 2006, method 5). It keeps a width at an AUC of 1."""
    sizes = [(own.sum(), (own & passed).sum() * (own & ~passed).sum()) for own in _comparable(passed, cohorts)]
    if not sizes:
        return 0, 1
    true, (students, pairs) = np.linspace(0, 1, 2001), np.transpose(sizes)
    shape = 1 + (np.average(students, weights=pairs) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
    variance = inflation * true * (1 - true) * shape / pairs.sum()
    within = np.append(true[(true - found) ** 2 <= Z**2 * variance], found)
    return float(within.min()), float(within.max())


def _comparable(passed: Flags, cohorts: Indices | None) -> list[Flags]:
    """The cohorts that have both outcomes. Telling an easy year from a hard one would help no teacher."""
    members = [np.ones_like(passed)] if cohorts is None else [cohorts == each for each in np.unique(cohorts)]
    return [own for own in members if 0 < passed[own].sum() < own.sum()]


def judge(method: Method, chances: Floats, passed: Flags, cohorts: Indices | None = None) -> Quality:
    found = auc(chances, passed, cohorts)
    brier = float(((chances - passed) ** 2).mean())
    return Quality(method, found, *auc_range(found, passed, cohorts, CROSS_VALIDATION_VARIANCE), brier)


def surprise(chances: Floats, passed: Flags) -> float:
    """The log loss, summed over students."""
    return float(np.logaddexp(0, np.where(passed, -1, 1) * to_log_odds(chances)).sum())


def roc(chances: Floats, passed: Flags) -> list[RocPoint]:
    cuts = np.unique(np.quantile(chances, np.linspace(0, 1, ROC_POINTS), method="lower"))
    flagged = [chances <= cut for cut in [-1, *cuts]]
    return [RocPoint(float(each[passed].mean()), float(each[~passed].mean())) for each in flagged]


def calibration(chances: Floats, passed: Flags) -> list[CalibrationBin]:
    """Groups of about one size, from the lowest chances up. Students with the same chance stay together."""
    count = min(max(len(chances) // STUDENTS_IN_BIN, 2), MOST_BINS)
    places = np.quantile(chances, np.arange(1, count) / count).searchsorted(chances)
    bins = [places == place for place in np.unique(places)]
    return [CalibrationBin(int(own.sum()), float(chances[own].mean()), float(passed[own].mean())) for own in bins]
