"""Whether a model errs more for one group than for the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eduadapt.portraits.prediction.inputs import Flags
from eduadapt.storing import Storable

FEWEST_COMPARED = 5
# One in a hundred, since a page makes many such comparisons.
Z = 2.58


@dataclass(frozen=True)
class GroupErrors(Storable):
    group: str
    failed: int
    missed: int  # failed, and were not flagged
    passed: int
    false_alarms: int  # passed, and were flagged
    missed_more: bool  # than the other groups, beyond chance
    alarmed_more: bool

    @property
    def students(self) -> int:
        return self.failed + self.passed


def error_rates(
    chances: Sequence[float | None], passed: Sequence[bool | None], groups: Sequence[str | None], cut: float = 0.5
) -> list[GroupErrors]:
    """Flag the students whose held-out chance is under `cut`. Those with None for anything are left out."""
    rows = [row for row in zip(chances, passed, groups, strict=True) if None not in row]
    flagged = np.array([row[0] for row in rows], dtype=float) < cut
    passes = np.array([row[1] for row in rows], dtype=bool)
    names = np.array([row[2] for row in rows], dtype=object)
    found = []
    for group in sorted(set(names)):
        own = names == group
        found.append(
            GroupErrors(
                group,
                failed=int((own & ~passes).sum()),
                missed=int((own & ~passes & ~flagged).sum()),
                passed=int((own & passes).sum()),
                false_alarms=int((own & passes & flagged).sum()),
                missed_more=_is_higher(~flagged[~passes], own[~passes]),
                alarmed_more=_is_higher(flagged[passes], own[passes]),
            )
        )
    return found


def _is_higher(errors: Flags, own: Flags) -> bool:
    """The test of two proportions, with a continuity correction."""
    if min(own.sum(), (~own).sum()) < FEWEST_COMPARED:
        return False
    scale = 1 / own.sum() + 1 / (~own).sum()
    return bool(errors[own].mean() - errors[~own].mean() - scale / 2 > Z * np.sqrt(errors.var() * scale))
