"""The small changes that a plan allows. Each is tested on the few subjects that it touches, not by a whole check."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from curricula.rules.book import RuleBook
from curricula.rules.plans import Change, Plan, Record
from curricula.rules.progress import credits_to_replace, measure
from curricula.rules.situation import Situation


def valid_changes(rules: RuleBook, record: Record, plan: Plan, most: int = 200) -> list[Change]:
    """Swaps of an elective for another, moves to another term, and trades of terms where a move alone does not fit.

    None touches a pin, adds a problem or a light term, or makes the plan longer. The subjects take turns up to `most`.
    """
    editor = _Editor(Situation(rules, record), plan)
    sources = [source(code) for source in (editor.swaps, editor.moves) for code in editor.free]
    return list(islice((change for turn in zip_longest(*sources) for change in turn if change), most))


class _Editor:
    def __init__(self, situation: Situation, plan: Plan) -> None:
        self.situation, self.subjects = situation, situation.rules.subjects
        self.terms = {code: term for code, term in sorted(plan.terms.items()) if code in self.subjects}
        self.free = [
            code for code, term in self.terms.items() if code not in plan.pins and term >= situation.record.next_term
        ]
        self.faults = {code: set(situation.faults(code, term, self.terms)) for code, term in self.terms.items()}
        self.loads = situation.loads(self.terms)
        self.last = max(self.terms.values(), default=0)
        self.progress = measure(situation, self.terms)

    def swaps(self, code: str) -> Iterator[Change]:
        """Within the group that the elective counts for. One that counts for none may give way to any other."""
        situation, subject, term = self.situation, self.subjects[code], self.terms[code]
        exceptions = {*situation.stands_for, *situation.substitutions}
        if subject.required or code in exceptions or code in situation.held:
            return
        fewest = credits_to_replace(situation, self.progress, code)
        group = next((each.group for each in self.progress.groups if code in each.subjects), None)
        for other in group.subjects if group else self.subjects:
            is_new = other not in self.terms and other not in situation.held and other not in exceptions
            if is_new and not self.subjects[other].required and self.subjects[other].credits >= fewest:
                change = Change({code: term}, {other: term})
                if self.fits(change) and self.keeps_rules(change):
                    yield change

    def moves(self, code: str) -> Iterator[Change]:
        """A subject moves with its strict corequisites."""
        term = self.terms[code]
        moving = self.bundle(code)
        if code != min(moving) or not set(moving) <= set(self.free):
            return
        for to in sorted(range(self.situation.record.next_term, self.last + 1), key=lambda to: abs(to - term)):
            move = Change(moving, dict.fromkeys(moving, to))
            if to == term or not self.keeps_rules(move):
                continue
            if self.fits(move):
                yield move
            elif to > term:
                others = (other for other in self.free if self.terms[other] == to)
                trades = (Change(moving | {other: to}, {**move.added, other: term}) for other in others)
                yield from (trade for trade in trades if self.fits(trade) and self.keeps_rules(trade))

    def bundle(self, code: str) -> dict[str, int]:
        term, found = self.terms[code], [code]
        for each in found:
            partners = self.situation.beside[each] + [
                other for other in self.situation.dependants[each] if each in self.situation.beside[other]
            ]
            found += [other for other in partners if self.terms.get(other) == term and other not in found]
        return dict.fromkeys(found, term)

    def fits(self, change: Change) -> bool:
        gains = self.situation.loads(change.added)
        for code, term in change.removed.items():
            gains[term] -= self.subjects[code].credits
        for term, gain in gains.items():
            load = self.loads[term] + gain
            if gain > 0 and self.situation.rules.is_over_limit(load):
                return False
            if (gain < 0 or not self.loads[term]) and term < self.last and self.situation.is_light(term, load):
                return False
            if not self.loads[term] and self.situation.is_optional(term):
                return False
        return True

    def keeps_rules(self, change: Change) -> bool:
        terms = self.terms.copy()
        for code in change.removed:
            del terms[code]
        terms.update(change.added)
        faults = self.situation.faults
        if any(any(faults(code, term, terms)) for code, term in change.added.items()):
            return False
        touched = (other for code in change.removed for other in self.situation.dependants[code] if other in terms)
        return all(self.faults.get(code, set()).issuperset(faults(code, terms[code], terms)) for code in touched)
