"""The mathematics of a study of handouts. NumPy only, so that pages, workers and commands all call the same code.

trial = Trial.from_students([Student("C1", {"style": "visual"}, pretest=40, posttest=55), ...])
findings = analyse(trial)
rule = findings.evidence.rule.limited_to(findings.evidence.best_sets[0].handouts)
rule.handout_for({"style": "visual"}), rule.chances_for({"style": "visual"})
"""

from sequences.experiments.assignment import Assignment, assign
from sequences.experiments.attrition import Attrition, Missing
from sequences.experiments.covers import BestSet, Covers, smallest_covers
from sequences.experiments.design import ControlChart, control_chart, detectable_difference, most_handouts
from sequences.experiments.evidence import Evidence, Gain, Group, Verdict, weigh_evidence
from sequences.experiments.findings import Findings, analyse
from sequences.experiments.gain_ratio import Branch, GainRatio, ShuffleCheck, grow_gain_ratio
from sequences.experiments.orders import MOST_UNITS, Orders
from sequences.experiments.rules import Rule
from sequences.experiments.trial import NOT_GIVEN, Student, Trial, TrialError

__all__ = [
    "MOST_UNITS",
    "NOT_GIVEN",
    "Assignment",
    "Attrition",
    "BestSet",
    "Branch",
    "ControlChart",
    "Covers",
    "Evidence",
    "Findings",
    "Gain",
    "GainRatio",
    "Group",
    "Missing",
    "Orders",
    "Rule",
    "ShuffleCheck",
    "Student",
    "Trial",
    "TrialError",
    "Verdict",
    "analyse",
    "assign",
    "control_chart",
    "detectable_difference",
    "grow_gain_ratio",
    "most_handouts",
    "smallest_covers",
    "weigh_evidence",
]
