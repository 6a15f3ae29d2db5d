"""How far a record and a plan go towards the degree."""

from collections.abc import Iterable, Mapping

from curricula.rules.allocation import allocate
from curricula.rules.book import Group
from curricula.rules.reports import Progress, State, Tally
from curricula.rules.situation import Held, Situation


def measure(situation: Situation, terms: Mapping[str, int]) -> Progress:
    rules = situation.rules
    held = held_with(situation, terms)
    filling = places_filled(situation, held)
    required = [rule for rule in rules.subjects.values() if rule.required]
    met = {rule.code: (filling[rule.code][0], 1.0) for rule in required if rule.code in filling}
    groups = group_tallies(situation, filling)

    least = sum(filling[rule.code][1] if rule.code in filling else rule.credits for rule in required)
    least += sum(_credits_for(situation, each, filling) for each in groups)
    credits = _tally(max(rules.degree_credits, round(least, 6)), held)
    return Progress(credits, _tally(len(required), met), groups, dict(sorted(situation.loads(terms).items())))


def held_with(situation: Situation, planned: Iterable[str]) -> Held:
    subjects = situation.rules.subjects
    return {code: (State.PLANNED, subjects[code].credits) for code in planned} | situation.held


def places_filled(situation: Situation, held: Held) -> Held:
    """By the subject in the rules whose place each takes.

    A substitute takes that place and no other. One that is itself required keeps its own too, with its credits.
    """
    filling, subjects = dict(held), situation.rules.subjects
    replaced = {
        code: taken for code, taken in situation.substitutions.items() if taken in held and code not in situation.held
    }
    for code, taken in replaced.items():
        is_required = taken in subjects and subjects[taken].required
        filling[code] = (held[taken][0], 0) if is_required else held[taken]
        if not is_required and taken not in replaced:
            filling.pop(taken, None)
    return filling


def group_tallies(situation: Situation, filling: Held) -> tuple[Tally, ...]:
    """A required subject counts for no group. A waived elective counts for its group as if it had been taken."""
    rules = situation.rules
    electives = {
        code: rules.subjects[code].credits if code in situation.record.waived else filling[code][1]
        for code in sorted(filling, key=lambda code: (filling[code][0], code))
        if code in rules.subjects and not rules.subjects[code].required
    }
    counted: list[Held] = [{} for _ in rules.groups]
    for code, index in allocate(rules.groups, electives).items():
        counted[index][code] = (filling[code][0], rules.groups[index].worth(electives[code]))
    return tuple(_tally(group.amount, each, group) for group, each in zip(rules.groups, counted, strict=True))


def _credits_for(situation: Situation, tally: Tally, filling: Held) -> float:
    """The credits counted for a group, and the fewest that could finish it."""
    subjects = situation.rules.subjects
    assert tally.group
    each = 1 if tally.group.in_credits else min((subjects[code].credits for code in tally.group.subjects), default=0)
    return sum(filling[code][1] for code in tally.subjects) + tally.short * each


def _tally(needed: float, counted: Held, group: Group | None = None) -> Tally:
    done, in_progress, planned = (
        round(sum(worth for its, worth in counted.values() if its == state), 6) for state in State
    )
    return Tally(needed, done, in_progress, planned, {code: state for code, (state, _) in counted.items()}, group)


def credits_to_replace(situation: Situation, progress: Progress, code: str) -> float:
    """The fewest credits that must take a planned elective's place, for the degree's total and for its group."""
    spare = progress.credits.total - situation.rules.degree_credits
    for tally in progress.groups:
        if code in tally.subjects and tally.group and tally.group.in_credits:
            spare = min(spare, tally.total - tally.needed)
    return situation.rules.subjects[code].credits - max(spare, 0)
