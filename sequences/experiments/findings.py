"""A study's whole analysis."""

from collections.abc import Callable
from dataclasses import dataclass

from eduadapt.storing import Storable
from sequences.experiments.attrition import Attrition, count_missing
from sequences.experiments.evidence import Evidence, weigh_evidence
from sequences.experiments.gain_ratio import GainRatio, grow_gain_ratio
from sequences.experiments.trial import Trial
from sequences.experiments.validation import Validation, cross_validate


@dataclass(frozen=True)
class Findings(Storable):
    students: int
    not_randomised: int  # left out of both methods
    attrition: Attrition
    evidence: Evidence
    gain_ratio: GainRatio | None  # None unless someone improved on their pretest
    validation: Validation


def analyse(trial: Trial, progress: Callable[[float], object] | None = None) -> Findings:
    """The same trial always gives the same findings. `progress` hears the share done. Raises `TrialError`."""
    report = progress or (lambda share: None)
    report(0.0)
    evidence = weigh_evidence(trial)
    report(0.25)
    gain_ratio = grow_gain_ratio(trial)
    report(0.5)
    validation = cross_validate(trial)
    report(1.0)
    return Findings(len(trial), int((~trial.randomised).sum()), count_missing(trial), evidence, gain_ratio, validation)
