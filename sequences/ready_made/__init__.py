"""The ready-made questionnaires. Their wording is this project's own, and none has been validated."""

from sequences.ready_made.habits import HABITS
from sequences.ready_made.intelligences import INTELLIGENCES
from sequences.ready_made.traits import TRAITS

READY_MADE = {"traits": TRAITS, "habits": HABITS, "intelligences": INTELLIGENCES}
