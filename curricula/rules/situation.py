"""The rules as they stand for one student: what their record has settled, and what is left to ask of a plan."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from curricula.estimates.records import Outcome
from curricula.rules.book import AND, OR, Need, Requisite, RuleBook, needs_in
from curricula.rules.plans import EARNED, Record
from curricula.rules.reports import Kind, State
from curricula.rules.requisites import join

NEVER = math.inf
# The term of each subject in a plan.
Terms = Mapping[str, float]
# What the degree counts: each subject's state and credits.
Held = dict[str, tuple[State, float]]


def met_in(requisite: Requisite | None, terms: Terms) -> float:
    """The term by whose end the requisite is met."""
    if isinstance(requisite, Need):
        return terms.get(requisite.subject, NEVER)
    if requisite is None:
        return 0
    return (max if requisite.word == AND else min)([met_in(part, terms) for part in requisite.parts])


def lacking(requisite: Requisite | None, terms: Terms, by: float) -> Requisite | None:
    """The part that is not met by the end of a term."""
    if met_in(requisite, terms) <= by:
        return None
    if requisite is None or isinstance(requisite, Need):
        return requisite
    return join(requisite.word, [left for part in requisite.parts if (left := lacking(part, terms, by))])


class Situation:
    """A subject in progress is taken to end well. So is a pass with no points, whatever grade is asked for."""

    def __init__(self, rules: RuleBook, record: Record) -> None:
        self.rules, self.record = rules, record
        self.passed = {code: each for code, each in record.counted(rules.retake).items() if each.outcome in EARNED}
        latest = {entry.subject: entry for entry in sorted(record.entries, key=lambda entry: entry.term)}
        self.in_progress = {code: each for code, each in latest.items() if each.outcome == Outcome.PLANNED}
        # One whose grade is too low for the subject that it replaces is void.
        self.substitutions = {
            code: taken
            for code, taken in record.substitutions.items()
            if self.has(taken, self._minimum(code)) or not self.has(taken)
        }
        self.stands_for = {taken: code for code, taken in self.substitutions.items()}
        # Of each subject's requisites, what is left once the record is taken into account.
        self.before: dict[str, Requisite | None] = {}
        self.by: dict[str, Requisite | None] = {}
        self.beside: dict[str, list[str]] = {}
        for code, rule in rules.subjects.items():
            applies = code not in record.permitted
            self.before[code] = self._left(rule.prerequisites) if applies else None
            self.by[code] = self._left(rule.corequisites) if applies else None
            partners = [each for need in needs_in(rule.together) if applies and (each := self._left(need))]
            self.beside[code] = [
                next(need.subject for need in needs_in(each) if need.subject in rules.subjects) for each in partners
            ]

    def has(self, code: str, minimum: str = "") -> bool:
        return code in self.in_progress or self.has_done(code, minimum)

    def has_done(self, code: str, minimum: str = "") -> bool:
        if code in self.record.waived:
            return True
        if code not in self.passed:
            return False
        points, scale = self.passed[code].points, self.rules.scale
        asked = filter(None, (minimum, self._minimum(code)))
        return points is None or all(scale.as_named(points) >= (scale.points_of(grade) or -NEVER) for grade in asked)

    def _minimum(self, code: str) -> str:
        return self.rules.subjects[code].minimum if code in self.rules.subjects else ""

    def _left(self, requisite: Requisite | None) -> Requisite | None:
        if requisite is None:
            return None
        if isinstance(requisite, Need):
            if self.has(requisite.subject, requisite.minimum):
                return None
            if not (other := self.substitutions.get(requisite.subject)):
                return requisite
            return None if self.has(other, requisite.minimum) else join(OR, [Need(other, requisite.minimum), requisite])
        left = [self._left(part) for part in requisite.parts]
        return None if requisite.word == OR and None in left else join(requisite.word, [each for each in left if each])

    def season(self, term: int) -> int:
        return self.rules.calendar.season(term, self.record.first_season)

    def is_offered(self, code: str, term: int) -> bool:
        offered = self.rules.subjects[code].offered
        return not offered or self.season(term) in offered

    def is_optional(self, term: int) -> bool:
        return self.season(term) in self.rules.calendar.optional

    def is_light(self, term: int, credits: float) -> bool:
        return round(credits, 6) < self.rules.fewest_credits and not self.is_optional(term)

    def faults(self, code: str, term: int, terms: Terms) -> Iterator[Kind]:
        """The rules that a subject breaks in a term."""
        if term < self.record.next_term:
            yield Kind.PAST
            return
        if not self.is_offered(code, term):
            yield Kind.NOT_OFFERED
        if met_in(self.before[code], terms) >= term:
            yield Kind.PREREQUISITE
        if met_in(self.by[code], terms) > term:
            yield Kind.COREQUISITE
        if any(terms.get(partner) != term for partner in self.beside[code]):
            yield Kind.TOGETHER

    def loads(self, terms: Mapping[str, int]) -> defaultdict[int, float]:
        found = defaultdict[int, float](float)
        for code, term in terms.items():
            found[term] += self.rules.subjects[code].credits
        return found

    def needed_by(self, code: str) -> list[str]:
        needs = [*needs_in(self.before[code]), *needs_in(self.by[code])]
        return [need.subject for need in needs] + self.beside[code]

    @cached_property
    def dependants(self) -> defaultdict[str, list[str]]:
        found = defaultdict(list)
        for code in self.rules.subjects:
            for needed in dict.fromkeys(self.needed_by(code)):
                found[needed].append(code)
        return found

    @cached_property
    def held(self) -> Held:
        """Waived subjects are here with no credits."""
        found: Held = dict.fromkeys(sorted(self.record.waived), (State.DONE, 0))
        found |= {code: (State.DONE, entry.credits) for code, entry in self.passed.items() if self.has_done(code)}
        for code, entry in self.in_progress.items():
            found.setdefault(code, (State.IN_PROGRESS, entry.credits))
        return found
