"""A rule that a teacher can publish: who gets which handout."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from eduadapt.storing import Storable
from sequences.experiments.trial import NOT_GIVEN, Levels

# This share of the chances is spread evenly, so that no handout stops being tested.
EVEN_SHARE = 0.1
THOMPSON_DRAWS = 4000


@dataclass(frozen=True)
class Case:
    levels: dict[str, str]  # by trait
    merits: list[float]  # of each of the rule's handouts; the highest wins
    errors: list[float]  # their standard errors; empty for a method that has none


@dataclass(frozen=True)
class Rule(Storable):
    """A student falls under the first case whose levels are all theirs. The last case takes everyone."""

    handouts: list[str]
    cases: list[Case]

    @cached_property
    def traits(self) -> list[str]:
        return sorted({trait for case in self.cases for trait in case.levels})

    def case_for(self, levels: Levels) -> Case:
        """A missing trait, or a level that the study never saw, leads to a case that does not ask for it."""
        fitting = (1 << len(self.cases)) - 1
        for trait, by_level in self._masks.items():
            fitting &= by_level[None] | by_level.get(levels.get(trait) or NOT_GIVEN, 0)
        return self.cases[(fitting & -fitting).bit_length() - 1]

    def handout_for(self, levels: Levels) -> str:
        merits = self.case_for(levels).merits
        return self.handouts[merits.index(max(merits))]

    def chances_for(self, levels: Levels) -> dict[str, float]:
        """Thompson sampling: by handout, the chance that it is the best for this student, and never quite none."""
        case = self.case_for(levels)
        return dict(zip(self.handouts, _thompson(tuple(case.merits), tuple(case.errors)), strict=True))

    def limited_to(self, handouts: Iterable[str]) -> Self:
        """The same rule with only these handouts to give, such as a best set or a cover."""
        wanted = set(handouts)
        kept = [place for place, code in enumerate(self.handouts) if code in wanted]
        if not kept:
            raise ValueError("The rule has none of these handouts.")
        cases = [
            Case(case.levels, [case.merits[each] for each in kept], [case.errors[each] for each in kept if case.errors])
            for case in self.cases
        ]
        return replace(self, handouts=[self.handouts[place] for place in kept], cases=cases)

    @cached_property
    def _masks(self) -> dict[str, dict[str | None, int]]:
        """By trait and level, a bit for each case that asks for it. Under None are those that do not ask."""
        masks: dict[str, dict[str | None, int]] = {trait: {None: 0} for trait in self.traits}
        for place, case in enumerate(self.cases):
            for trait, by_level in masks.items():
                level = case.levels.get(trait)
                by_level[level] = by_level.get(level, 0) | 1 << place
        return masks


@lru_cache(maxsize=1024)
def _thompson(merits: tuple[float, ...], errors: tuple[float, ...]) -> tuple[float, ...]:
    draws = np.random.default_rng(0).normal(merits, errors or 0, (THOMPSON_DRAWS, len(merits)))
    wins = np.bincount(draws.argmax(axis=1), minlength=len(merits)) / THOMPSON_DRAWS
    return tuple(((1 - EVEN_SHARE) * wins + EVEN_SHARE / len(merits)).tolist())
