"""What each method's rule gains on students whom it did not learn from."""

from dataclasses import dataclass

import numpy as np

from eduadapt.trees.examples import Floats
from sequences.experiments.evidence import weigh_evidence
from sequences.experiments.gain_ratio import gain_ratio_rule
from sequences.experiments.rules import Rule
from sequences.experiments.trial import NOT_GIVEN, Trial

FOLDS = 5
# Five on each handout in every fold. Fewer give only noise.
FEWEST_FOR_EACH_HANDOUT = 25
# A larger study gets two folds, each learned from at most so many. That bounds the time and errs on the low side.
MOST_LEARNED_FROM = 4000
DEVIATIONS = 1.96


@dataclass(frozen=True)
class HeldOutGain:
    """Posttest points above the handouts as they were drawn, with the 95% range."""

    gain: float
    low: float
    high: float


@dataclass(frozen=True)
class Validation:
    students: int
    needed: int
    evidence: HeldOutGain | None
    gain_ratio: HeldOutGain | None


def cross_validate(trial: Trial) -> Validation:
    """A student who happened to draw the handout that a rule names stands for all like them (Horvitz and Thompson)."""
    trial, needed = trial.usable(), FEWEST_FOR_EACH_HANDOUT * len(trial.handouts)
    if len(trial) < needed or len(trial.handouts) < 2:
        return Validation(len(trial), needed, None, None)
    shuffled = np.random.default_rng(0).permutation(len(trial))
    matches = np.zeros((2, len(trial)))
    folds = FOLDS if len(trial) < MOST_LEARNED_FROM else 2
    for fold in range(folds):
        held_out, rest = shuffled[fold::folds], np.delete(shuffled, slice(fold, None, folds))
        training, testing = trial.only(rest[:MOST_LEARNED_FROM]), trial.only(held_out)
        for row, rule in zip(matches, (weigh_evidence(training).rule, gain_ratio_rule(training)), strict=True):
            row[held_out] = _matches(rule, testing) if rule else np.nan
    cells = trial.strata * len(trial.handouts) + trial.given
    chances = np.bincount(cells)[cells] / np.bincount(trial.strata)[trial.strata]
    evidence, gain_ratio = (_summary(_surprises(trial) * (row / chances - 1)) for row in matches)
    return Validation(len(trial), needed, evidence, gain_ratio)


def _matches(rule: Rule, trial: Trial) -> list[bool]:
    names = [(*levels, NOT_GIVEN) for levels in trial.traits.values()]
    students = (
        {trait: named[at] for trait, named, at in zip(trial.traits, names, row, strict=True)} for row in trial.levels
    )
    return [
        rule.handout_for(levels) == trial.handouts[given] for levels, given in zip(students, trial.given, strict=True)
    ]


def _surprises(trial: Trial) -> Floats:
    """Each posttest, less what the student's class and pretest foretold."""

    def centred(values: Floats) -> Floats:
        known = np.isfinite(values)
        means = np.bincount(trial.strata, np.nan_to_num(values)) / np.maximum(np.bincount(trial.strata, known), 1)
        return np.where(known, values - means[trial.strata], 0)

    before, after = centred(trial.pretest), centred(trial.posttest)
    return np.asarray(after - before * (before @ after) / max(float(before @ before), 1e-12))


def _summary(gains: Floats) -> HeldOutGain | None:
    mean, margin = float(gains.mean()), DEVIATIONS * float(gains.std() / np.sqrt(len(gains)))
    return None if np.isnan(mean) else HeldOutGain(mean, mean - margin, mean + margin)
