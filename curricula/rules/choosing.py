"""Choose the subjects that finish a degree: the required ones, enough electives, and what those need."""

from collections.abc import Iterable, Mapping
from random import Random

from curricula.rules.allocation import clusters
from curricula.rules.book import AND, Need, Requisite, needs_in
from curricula.rules.progress import group_tallies, held_with, places_filled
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
                other = self.situation.record.substitutions.get(code, code)
                self.chosen[other if self.is_possible(other) and not self.subjects[other].required else code] = None
        self._support(list(self.chosen))
        electives = []
        while candidates := self._useful():
            electives.append(min(candidates, key=self._cost))
            self._support(electives[-1:])
        self._unblock()
        for code in electives:
            if not any(each in self.chosen for each in self.situation.dependants[code]):
                del self.chosen[code]
                if self._useful():
                    self.chosen[code] = None
        return list(self.chosen)

    def _useful(self) -> list[str]:
        """The subjects that may close the next gap. A group can also gain when one that overlaps it frees a subject."""
        situation, groups = self.situation, self.situation.rules.groups
        held = held_with(situation, self.chosen)
        short = [at for at, each in enumerate(group_tallies(situation, places_filled(situation, held))) if each.short]
        pools: list[Iterable[str]] = [
            groups[at].subjects for at in sorted(short, key=lambda at: len(groups[at].subjects))
        ]
        pools += [groups[at].subjects for each in clusters(groups) if set(each) & set(short) for at in each]
        if round(sum(credits for _, credits in held.values()), 6) < situation.rules.degree_credits:
            pools.append(code for code, rule in self.subjects.items() if rule.credits)
        open_pools = ([code for code in pool if code not in held and self.is_possible(code)] for pool in pools)
        return next(filter(None, open_pools), [])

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
