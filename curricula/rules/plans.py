"""A student's past and their plan."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curricula.estimates.records import GRADED, Entry, Outcome, Retake
from curricula.rules.book import RuleBook

LAST_TERM = 60
EARNED = (Outcome.PASSED, Outcome.TRANSFERRED)


@dataclass(frozen=True)
class Record:
    """A transcript, where the outcome PLANNED means in progress, and the exceptions that advisers have made."""

    entries: Sequence[Entry] = ()
    waived: frozenset[str] = frozenset()  # count as passed, but bring no credits
    substitutions: Mapping[str, str] = field(default_factory=dict)  # the subject in the rules: the one that stands in
    permitted: frozenset[str] = frozenset()  # may be taken without their requisites
    first_season: int = 0  # of the student's term 1
    first_open_term: int = 1  # for a student who is back from a break

    @cached_property
    def next_term(self) -> int:
        """The first term that can be planned."""
        past = (entry.term + 1 for entry in self.entries if entry.outcome != Outcome.TRANSFERRED)
        return max([self.first_open_term, *past])

    def counted(self, retake: Retake) -> dict[str, Entry]:
        """The attempt that decides each subject. Where all attempts count for the GPA, the best one decides.

        Transfer credit has no place in the order of attempts, so it decides unless the one that counts here is better.
        """
        attempts = sorted((entry for entry in self.entries if entry.outcome in GRADED), key=_merit)
        if retake == Retake.LAST:
            attempts.sort(key=lambda entry: entry.term)
        here = {entry.subject: entry for entry in attempts}
        elsewhere = [entry for entry in self.entries if entry.outcome == Outcome.TRANSFERRED]
        return {entry.subject: entry for entry in sorted([*elsewhere, *here.values()], key=_merit)}


def _merit(entry: Entry) -> tuple[bool, float]:
    return entry.outcome in EARNED, math.inf if entry.points is None else entry.points


@dataclass(frozen=True)
class Change:
    """Subjects that leave the plan, and those that enter it, each with its term. One that moves is in both."""

    removed: Mapping[str, int]
    added: Mapping[str, int]


@dataclass(frozen=True)
class Plan:
    """The term of each subject still to come, and the subjects that `fill` and `valid_changes` must leave alone."""

    terms: Mapping[str, int] = field(default_factory=dict)
    pins: frozenset[str] = frozenset()

    def changed(self, change: Change) -> "Plan":
        terms = {code: term for code, term in self.terms.items() if code not in change.removed} | dict(change.added)
        return Plan(terms, self.pins.intersection(terms))


def planned_entries(rules: RuleBook, terms: Mapping[str, int]) -> list[Entry]:
    """A plan's `terms`, or a side of a `Change`, as the estimates take them."""
    return [Entry(term, code, rules.subjects[code].credits) for code, term in terms.items() if code in rules.subjects]
