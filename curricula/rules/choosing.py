"""Choose the subjects that finish a degree: the required ones, enough electives, and what those need."""

from collections.abc import Iterable, Mapping
from random import Random

from curricula.rules.allocation import clusters
from curricula.rules.book import AND, Need, Requisite, needs_in
from curricula.rules.checking import gaps_in
from curricula.rules.progress import credits_to_replace, held_with, measure, places_filled
from curricula.rules.reports import Kind, Problem, Progress
from curricula.rules.situation import NEVER, Situation, met_in
from curricula.rules.timing import earliest_terms


class Chooser:
    """With `chance`, ties and near ties fall differently each time."""

    def __init__(self, situation: Situation, fixed: Mapping[str, int], chance: Random | None) -> None:
        self.situation, self.subjects, self.fixed = situation, situation.rules.subjects, fixed
        fitting = [code for code in self.subjects if not situation.rules.is_over_limit(self._least_load(code))]
        self.earliest = earliest_terms(situation, [*fitting, *fixed], fixed)
        self.luck = {code: chance.uniform(0, 12) if chance else 0 for code in self.subjects}
        self.chosen: dict[str, None] = {}
        self.obstacles: tuple[Problem, ...] = ()  # which no other choice would get round

    def _least_load(self, code: str) -> float:
        return sum(
            self.subjects[each].credits for each in {code, *self.situation.beside[code]} if each in self.subjects
        )

    def is_possible(self, code: str) -> bool:
        return self.earliest.get(code, NEVER) < NEVER

    def choose(self, planned: Iterable[str]) -> list[str]:
        self.chosen = dict.fromkeys(planned)
        filled = places_filled(self.situation, held_with(self.situation, self.chosen))
        for code, rule in self.subjects.items():
            if rule.required and code not in filled:
                other = self.situation.substitutions.get(code, code)
                self.chosen[other if self.is_possible(other) else code] = None
        self._support(list(self.chosen))
        everything = [code for code in self.subjects if code in self.chosen or self.is_possible(code)]
        impossible = tuple(Problem(Kind.IMPOSSIBLE, code) for code in self.chosen if not self.is_possible(code))
        self.obstacles = impossible or tuple(gaps_in(self.situation, self._measure(everything)))
        electives = [] if self.obstacles else self._add_electives()
        self._unblock()
        self._drop_spare(electives)
        return list(self.chosen)

    def _measure(self, codes: Iterable[str]) -> Progress:
        return measure(self.situation, dict.fromkeys(codes, 0))

    def _add_electives(self) -> list[str]:
        added: list[str] = []
        while gap := self._next_gap():
            candidates, short, in_credits = gap
            for code in sorted(candidates, key=self._cost):
                if short > 0:
                    added.append(code)
                    self._support([code])
                    short -= self.subjects[code].credits if in_credits else 1
        return added

    def _next_gap(self) -> tuple[list[str], float, bool] | None:
        """The subjects that may close it, how much is short, and whether that is in credits."""
        progress, groups = self._measure(self.chosen), self.situation.rules.groups
        short = {at: each.short for at, each in enumerate(progress.groups) if each.short}
        narrowest_first = sorted(short, key=lambda at: len(groups[at].subjects))
        gaps = [(groups[at].subjects, short[at], groups[at].in_credits) for at in narrowest_first]
        # A group also gains when one that overlaps it frees a subject.
        wanted = {code for at in short for code in groups[at].subjects}
        linked = [at for each in clusters(groups) if set(each) & set(short) for at in each]
        linked.sort(key=lambda at: wanted.isdisjoint(progress.groups[at].subjects))
        gaps += [(groups[at].subjects, groups[at].amount, groups[at].in_credits) for at in linked]
        if (credits := self.situation.rules.degree_credits - progress.credits.total) > 0:
            gaps.append((tuple(self.subjects), credits, True))
        for pool, amount, in_credits in gaps:
            if candidates := [
                code for code in pool if code not in progress.credits.subjects and self.is_possible(code)
            ]:
                return candidates, amount, in_credits
        return None

    def _drop_spare(self, electives: list[str]) -> None:
        progress = self._measure(self.chosen)
        for code in reversed(electives):
            is_needed = code in self.situation.stands_for or any(
                each in self.chosen for each in self.situation.dependants[code]
            )
            is_counted = any(code in each.subjects and each.total - 1 < each.needed for each in progress.groups)
            if not is_needed and not is_counted and credits_to_replace(self.situation, progress, code) <= 0:
                del self.chosen[code]
                progress = self._measure(self.chosen)

    def _cost(self, code: str) -> tuple[bool, float, bool]:
        extra = sum(self.subjects[each].credits for each in self._closure([code]) if each != code)
        is_late = self.earliest[code] > self.situation.rules.terms
        return is_late, extra + self.luck[code], self.subjects[code].usual_term is None

    def _support(self, codes: list[str]) -> None:
        self.chosen |= dict.fromkeys(self._closure(codes))

    def _unblock(self) -> None:
        """An option that was free, being chosen already, may come too late, or itself wait for what needs it."""
        terms = earliest_terms(self.situation, self.chosen, self.fixed)
        stuck = [
            code for code, term in terms.items() if term == NEVER or any(self.situation.faults(code, int(term), terms))
        ]
        self.chosen |= dict.fromkeys(self._closure(stuck, hurry=True))

    def _closure(self, codes: list[str], hurry: bool = False) -> list[str]:
        """These subjects and whatever else they need."""
        situation, found = self.situation, list(codes)
        for code in found:
            needed = self._pick(situation.before[code], hurry) + self._pick(situation.by[code], hurry)
            for each in needed + situation.beside[code]:
                if each in self.subjects and each not in found and (hurry or each not in self.chosen):
                    found.append(each)
        return found

    def _pick(self, requisite: Requisite | None, hurry: bool) -> list[str]:
        if requisite is None or isinstance(requisite, Need):
            return [need.subject for need in needs_in(requisite)]
        options = [(met_in(part, self.earliest), self._pick(part, hurry)) for part in requisite.parts]
        if requisite.word == AND:
            return [code for _, codes in options for code in codes]

        def cost(option: tuple[float, list[str]]) -> tuple[float, ...]:
            term, codes = option
            new = (code for code in codes if code not in self.chosen and code in self.subjects)
            credits = sum(self.subjects[code].credits + self.luck[code] + 1 for code in new)
            return (term, credits) if hurry else (term == NEVER, credits, term)

        return min(options, key=cost)[1]
