"""Publish a rule, and give out handouts by it."""

from collections.abc import Sequence
from typing import Any

from sequences.models import Allocation, Study


def chances_by_rule(study: Study, participants: Sequence[Any]) -> tuple[list[dict[str, float]], Allocation.How] | None:
    """Return each participant's chances by handout code, in order, and how to record them. None without a rule."""
    return None
