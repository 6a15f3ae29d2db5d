"""Changes that the history speaks for. Each leaves a plan that passes the rule check, with its pins in place."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from curricula import estimates
from curricula.estimates import Continuation, Entry, Gain, Models, Outcome, PathTree, Profile
from curricula.rules import (
    LAST_TERM,
    CannotFillError,
    Change,
    Plan,
    Record,
    RuleBook,
    check,
    fill,
    planned_entries,
    valid_changes,
)

MOST_OFFERED = 3
# The cost of scoring grows with the square of this, and the board pays it at every move.
MOST_SCORED = 120


@dataclass(frozen=True)
class Suggestion:
    change: Change
    gain: Gain


@dataclass(frozen=True)
class Studies:
    """A student's past and plan, under their rules."""

    rules: RuleBook
    record: Record
    plan: Plan

    def entries(self, plan: Plan | None = None) -> list[Entry]:
        return [*self.record.entries, *planned_entries(self.rules, (plan or self.plan).terms)]

    def allows(self, plan: Plan) -> bool:
        keeps_pins = all(plan.terms.get(code) == self.plan.terms.get(code) for code in self.plan.pins)
        return keeps_pins and check(self.rules, self.record, plan).is_valid


def personal_suggestions(models: Models, studies: Studies, profile: Profile | None) -> list[Suggestion]:
    """The best few, no two of which touch one subject."""
    rules, plan = studies.rules, studies.plan
    changes = valid_changes(rules, studies.record, plan, MOST_SCORED)
    scored = [estimates.Change(planned_entries(rules, c.removed), planned_entries(rules, c.added)) for c in changes]
    gains = estimates.score_changes(models, studies.entries(), scored, profile, rules.retake)
    found: list[Suggestion] = []
    touched: set[str] = set()
    for change, gain in sorted(zip(changes, gains, strict=True), key=lambda each: -each[1].change):
        codes = {*change.removed, *change.added}
        is_wanted = gain.worthwhile and len(found) < MOST_OFFERED and touched.isdisjoint(codes)
        if is_wanted and studies.allows(plan.changed(change)):
            found.append(Suggestion(change, gain))
            touched |= codes
    return found


def path_suggestions(tree: PathTree, studies: Studies) -> list[Suggestion]:
    """The most successful continuation that the rules allow, leaving the plan as early as it takes."""
    return list(islice(_continuations(tree, studies), 1))


def _continuations(tree: PathTree, studies: Studies) -> Iterator[Suggestion]:
    entries, old = studies.entries(), studies.plan.terms
    terms = sorted({entry.term for entry in entries if entry.outcome != Outcome.TRANSFERRED})
    studied = sum(term < studies.record.next_term for term in terms)
    for keep in range(studied, tree.estimate(entries).shared_terms + 1):
        best = tree.best_continuation(entries, keep)
        if not (best and best.gain.worthwhile):
            continue
        try:
            plan = _following(best, max([studies.record.next_term - 1, *terms[:keep]]), studies)
        except CannotFillError:
            continue
        # Pins and filling may have led the plan off the path whose gain is shown.
        if tree.estimate(studies.entries(plan)).gpa == best.gpa and studies.allows(plan):
            removed, added = old.items() - plan.terms.items(), plan.terms.items() - old.items()
            yield Suggestion(Change(dict(sorted(removed)), dict(sorted(added))), best.gain)


def _following(best: Continuation, last_kept: int, studies: Studies) -> Plan:
    """The plan with the path's terms after `last_kept`. Students see a path only so far, so the rest is filled."""
    rules, record, plan = studies.rules, studies.record, studies.plan
    later = range(last_kept + 1, LAST_TERM + 1)
    usual = (term for term in later if rules.calendar.season(term, record.first_season) not in rules.calendar.optional)
    path = {code: term for subjects, term in zip(best.terms, usual, strict=False) for code in subjects}
    pinned = {code: term for code, term in plan.terms.items() if code in plan.pins}
    fixed = {code: term for code, term in plan.terms.items() if term <= last_kept} | path | pinned
    end = max(path.values(), default=last_kept)
    rest = {code: term for code, term in plan.terms.items() if term > end}
    return Plan(fill(rules, record, Plan(rest | fixed, frozenset(fixed))).terms, plan.pins)
