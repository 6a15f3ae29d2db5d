"""The gain-ratio tree learner (C4.5) and ripple-down rules. NumPy only; what they learn is stored as JSON."""

from eduadapt.trees.c45 import learn_tree
from eduadapt.trees.examples import Examples
from eduadapt.trees.ridor import learn_rules
from eduadapt.trees.rules import Condition, Rule
from eduadapt.trees.tree import Node, Split

__all__ = ["Condition", "Examples", "Node", "Rule", "Split", "learn_rules", "learn_tree"]
