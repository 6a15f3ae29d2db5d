"""The shape of the requisite graph. The two factors follow Heileman et al., "Curricular Analytics" (2018)."""

from collections import Counter
from graphlib import TopologicalSorter
from typing import NamedTuple

from curricula.rules.book import AND, Need, Requisite, RuleBook, needs_in
from curricula.rules.plans import Record
from curricula.rules.situation import NEVER, Situation
from curricula.rules.timing import earliest_terms


class Factors(NamedTuple):
    blocking: int  # the subjects that cannot be taken without it
    delay: int  # the subjects in the longest chain of requisites that it lies on


def factors(rules: RuleBook) -> dict[str, Factors]:
    """Requisites of every kind count. The source knows no OR: here an option blocks nothing, but is part of a chain."""
    blocked = Counter(each for code, needed in _essentials(rules).items() for each in needed - {code})
    needs = _without_loops(rules)
    order = list(TopologicalSorter(needs).static_order())
    leading, following = dict.fromkeys(order, 0), dict.fromkeys(order, 0)
    for code in order:
        leading[code] = max((leading[each] + 1 for each in needs[code]), default=0)
    for code in reversed(order):
        for each in needs[code]:
            following[each] = max(following[each], following[code] + 1)
    return {code: Factors(blocked[code], leading[code] + 1 + following[code]) for code in rules.subjects}


def _essentials(rules: RuleBook) -> dict[str, set[str]]:
    """For each subject, those that every way to it goes through."""
    found: dict[str, set[str]] = {code: set() for code in rules.subjects}
    waiting = dict.fromkeys(found)
    while waiting:
        del waiting[code := next(iter(waiting))]
        rule = rules.subjects[code]
        needed = _within(rule.prerequisites, found) | _within(rule.corequisites, found) | _within(rule.together, found)
        if needed != found[code]:
            found[code] = needed
            waiting |= dict.fromkeys(rules.dependants.get(code, ()))
    return found


def _within(requisite: Requisite | None, essentials: dict[str, set[str]]) -> set[str]:
    if requisite is None:
        return set()
    if isinstance(requisite, Need):
        return {requisite.subject} | essentials[requisite.subject]
    parts = (_within(part, essentials) for part in requisite.parts)
    return (set.union if requisite.word == AND else set.intersection)(*parts)


def clashes(rules: RuleBook) -> list[tuple[str, str]]:
    """Each subject and strict corequisite that its prerequisites force into an earlier term."""
    essentials = _essentials(rules)
    return [
        (code, need.subject)
        for code, rule in rules.subjects.items()
        for need in needs_in(rule.together)
        if need.subject in _within(rule.prerequisites, essentials)
    ]


def _without_loops(rules: RuleBook) -> dict[str, list[str]]:
    """What each subject needs. Of subjects that need each other, the one that can come first is taken to lead."""
    earliest = first_terms(rules)
    needs: dict[str, list[str]] = {}
    for root in sorted(rules.subjects, key=earliest.__getitem__, reverse=True):
        path = {} if root in needs else {root: iter(rules.subjects[root].needs)}
        needs.setdefault(root, [])
        while path:
            code = next(reversed(path))
            if (need := next(path[code], None)) is None:
                del path[code]
            elif need.subject not in path:
                needs[code].append(need.subject)
                if need.subject not in needs:
                    needs[need.subject], path[need.subject] = [], iter(rules.subjects[need.subject].needs)
    return needs


def first_terms(rules: RuleBook) -> dict[str, float]:
    """The first term in which a new student could take each subject, or NEVER."""
    return earliest_terms(Situation(rules, Record()), rules.subjects, {})


def cycles(rules: RuleBook) -> list[list[str]]:
    """Rings in which each subject waits for the next, with no way in. Mutual corequisites are no such ring."""
    stuck = {code for code, term in first_terms(rules).items() if term == NEVER}
    rings: list[list[str]] = []
    for code in sorted(stuck):
        if any(code in ring for ring in rings):
            continue
        paths = {need.subject: [code] for need in needs_in(rules.subjects[code].prerequisites) if need.subject in stuck}
        for each in (queue := list(paths)):
            if each == code:
                rings.append(paths[code])
                break
            for need in rules.subjects[each].needs:
                if need.subject in stuck and need.subject not in paths:
                    paths[need.subject] = [*paths[each], each]
                    queue.append(need.subject)
    return rings
