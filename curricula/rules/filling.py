"""Fill the remaining terms. Scheduling under credit limits is NP-hard, so this makes a set number of tries.

Each try goes term by term, most urgent subject first, and only a plan that passes the check is returned.
"""

from collections.abc import Mapping
from random import Random

from curricula.rules.book import AND, Need, Requisite, RuleBook
from curricula.rules.checking import report_on
from curricula.rules.choosing import Chooser
from curricula.rules.plans import LAST_TERM, Plan, Record
from curricula.rules.reports import Kind, Problem
from curricula.rules.situation import NEVER, Situation, met_in
from curricula.rules.timing import earliest_terms, latest_terms

TRIES = 12
# Over all tries, so that a huge plan gets fewer.
MOST_PLACINGS = 800


class CannotFillError(Exception):
    """`problems` are those left in the best try."""

    def __init__(self, problems: tuple[Problem, ...]) -> None:
        super().__init__(problems)
        self.problems = problems


def fill(rules: RuleBook, record: Record, plan: Plan) -> Plan:
    """A valid plan with all the planned subjects. Pins never move, and others only if they cannot all stay.

    The same input gives the same plan. Raises `CannotFillError`.
    """
    situation = Situation(rules, record)
    problems = report_on(situation, plan.terms).problems
    if not problems:
        return plan
    if unknown := tuple(problem for problem in problems if problem.kind == Kind.UNKNOWN):
        raise CannotFillError(unknown)
    pinned = {code: term for code, term in plan.terms.items() if code in plan.pins}
    is_misplaced = any(problem.kind in (Kind.PAST, Kind.NOT_OFFERED, Kind.OVERLOAD) for problem in problems)
    for fixed in [pinned] if is_misplaced or pinned == plan.terms else [plan.terms, pinned]:
        terms, problems = _best_try(situation, plan.terms, fixed)
        if not problems:
            return Plan(terms, plan.pins)
    raise CannotFillError(problems)


def _best_try(
    situation: Situation, planned: Mapping[str, int], fixed: Mapping[str, int]
) -> tuple[dict[str, int], tuple[Problem, ...]]:
    """The first try spreads credits evenly, the second packs them, and the rest also vary the choices and order."""
    tries: list[tuple[tuple[int, int, int], dict[str, int], tuple[Problem, ...]]] = []
    on_time = max([situation.rules.terms, *planned.values()])
    for number in range(TRIES):
        chance = Random(number) if number > 1 else None
        chooser = Chooser(situation, fixed, chance)
        chosen = chooser.choose(planned)
        if chooser.obstacles and not tries:
            return {}, chooser.obstacles
        scheduler = _Scheduler(situation, chosen, planned, fixed, chance)
        terms = scheduler.run(evenly=number == 0)
        left_out = [Problem(Kind.IMPOSSIBLE, code) for code in chosen if code not in terms]
        problems = tuple(left_out) or report_on(situation, terms).problems
        last = max(terms.values(), default=0)
        tries.append(((len(problems), last, number), terms, problems))
        if not problems and last <= max(on_time, scheduler.horizon):
            break
        is_too_much = situation.rules.is_over_limit(scheduler.credits(chosen) / LAST_TERM)
        if is_too_much or number * len(chosen) > MOST_PLACINGS:
            break
    return min(tries)[1:]


class _Scheduler:
    def __init__(
        self,
        situation: Situation,
        chosen: list[str],
        planned: Mapping[str, int],
        fixed: Mapping[str, int],
        chance: Random | None,
    ) -> None:
        self.situation, self.subjects, self.planned, self.fixed = situation, situation.rules.subjects, planned, fixed
        earliest = earliest_terms(situation, chosen, fixed)
        possible = {code: int(term) for code, term in earliest.items() if term < NEVER}
        self.horizon = max([situation.rules.terms, *possible.values()])
        self.latest = latest_terms(situation, earliest, {code: planned.get(code, self.horizon) for code in possible})
        self.terms: dict[str, int] = {}

        def urgency(code: str) -> tuple[bool, float]:
            usual = self.subjects[code].usual_term or LAST_TERM
            return code not in fixed, min(self.latest[code], usual) + (chance.uniform(-1, 1) if chance else 0)

        self.waiting = dict.fromkeys(sorted(possible, key=urgency))

    def run(self, evenly: bool) -> dict[str, int]:
        situation = self.situation
        for term in range(min([situation.record.next_term, *self.fixed.values()]), LAST_TERM + 1):
            terms_left = sum(not situation.is_optional(each) for each in range(term, self.horizon + 1))
            share = self.credits(list(self.waiting)) / max(terms_left, 1)
            share = max(share, situation.rules.fewest_credits) if evenly else NEVER
            load = self.credits([code for code in self.waiting if self.fixed.get(code) == term])
            for code in list(self.waiting):
                if code not in self.waiting or not self._is_wanted(code, term, has_room=load < share):
                    continue
                own = self.subjects[code].credits
                if own and code not in self.fixed and situation.rules.is_over_limit(load + own):
                    continue
                bundle = self._bundle(code, term)
                more = self.credits([each for each in bundle if each not in self.fixed])
                if code in self.fixed and (not bundle or situation.rules.is_over_limit(load + more)):
                    bundle, more = [code], 0
                if not more or not situation.rules.is_over_limit(load + more):
                    load += more
                    for each in bundle:
                        self.terms[each] = term
                        del self.waiting[each]
        return self.terms

    def credits(self, codes: list[str]) -> float:
        return sum(self.subjects[code].credits for code in codes)

    def _is_wanted(self, code: str, term: int, has_room: bool) -> bool:
        if code in self.fixed:
            return self.fixed[code] == term
        if code in self.planned:
            return term >= self.latest[code]
        if self.situation.is_optional(term):
            offers = (self.subjects[each].offered for each in (code, *self.situation.beside[code]))
            only_then = any(offered and offered <= self.situation.rules.calendar.optional for offered in offers)
            return only_then or (term >= self.latest[code] and self.latest[code] < self.horizon)
        return has_room or term >= self.latest[code]

    def _can_start(self, code: str, term: int) -> bool:
        situation = self.situation
        if code not in self.waiting or self.fixed.get(code, term) != term or term < situation.record.next_term:
            return False
        return situation.is_offered(code, term) and met_in(situation.before[code], self.terms) < term

    def _bundle(self, code: str, term: int) -> list[str]:
        """The subject with all that must start beside it, or nothing if they cannot all start now."""
        situation, found = self.situation, [code]
        for each in found:
            if not self._can_start(each, term) or (needed := self._now(situation.by[each], term)) is None:
                return []
            needed += [other for other in situation.beside[each] if self.terms.get(other) != term]
            needed += [
                other
                for other in situation.dependants[each]
                if other in self.waiting and each in situation.beside[other]
            ]
            found += [other for other in dict.fromkeys(needed) if other not in found]
        return found

    def _now(self, requisite: Requisite | None, term: int) -> list[str] | None:
        """The subjects that would meet a corequisite by starting now, or None if none would."""
        if requisite is None or met_in(requisite, self.terms) <= term:
            return []
        if isinstance(requisite, Need):
            return [requisite.subject] if self._can_start(requisite.subject, term) else None
        options = [each for part in requisite.parts if (each := self._now(part, term)) is not None]
        if requisite.word == AND:
            return [code for each in options for code in each] if len(options) == len(requisite.parts) else None
        return min(options, key=len, default=None)
