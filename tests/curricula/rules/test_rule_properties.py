"""Seeded random programmes, students and plans."""

from dataclasses import replace
from itertools import product
from random import Random

from curricula.estimates import Outcome, Retake
from curricula.rules import CannotFillError, Group, Kind, Plan, check, fill, valid_changes
from curricula.rules.allocation import allocate
from tests.programmes import FALL, SPRING, record, rule_book, subject, took


def random_rules(chance, size=14):
    """Requisites mostly look back, so that most of these programmes can be finished."""
    codes = [f"S{number:03}" for number in range(size)]
    subjects = []
    for at, code in enumerate(codes):
        a, b, c = (chance.choice(codes[:at]) if at else "" for _ in range(3))
        forms = ["", "", a, f"{a} >= C", f"{a} or {chance.choice(codes)}", f"{a} and ({b} or {c})"]
        beside = chance.choice(codes[:at]) if at and chance.random() < 0.06 else ""
        subjects.append(
            subject(
                code,
                chance.choice(forms) if at and not beside else "",
                by=chance.choice([b, f"{b} or {c}"]) if at and not beside and chance.random() < 0.15 else "",
                beside=beside,
                credits=chance.choice([1, 3, 3, 3, 4, 4.5]),
                required=chance.random() < 0.5,
                offered=chance.choice([frozenset()] * 4 + [FALL, SPRING]) if not beside else frozenset(),
                minimum=chance.choice([""] * 6 + ["C"]),
            )
        )
    electives = [each.code for each in subjects if not each.required]
    groups = tuple(
        Group(
            f"G{at}", tuple(chance.sample(electives, len(electives) * 2 // 3)), size // 14 * (1 + 3 * (at % 2)), at % 2
        )
        for at in range(min(len(electives) // 2, 3))
    )
    limits = {
        "most_credits": 9 if size < 20 else 18,
        "fewest_credits": 4,
        "degree_credits": chance.choice([0, 2 * size]),
    }
    return rule_book(*subjects, groups=groups, retake=chance.choice(list(Retake)), **limits)


def random_student(chance, rules):
    codes, grades = list(rules.subjects), ["A", "B", "D", "F", Outcome.TRANSFERRED, Outcome.PLANNED]
    taken = chance.choices(codes[:7], k=chance.randrange(5))
    a, b, c, *planned = chance.sample(codes, 3 + chance.randrange(4))
    exceptions = chance.choice(
        [{}, {"waived": frozenset([a])}, {"substitutions": {b: c}}, {"permitted": frozenset([a])}]
    )
    entries = [took(chance.randint(1, 2), code, chance.choice(grades), rules.subjects[code].credits) for code in taken]
    plan = Plan({code: chance.randint(3, 9) for code in planned}, frozenset(planned[:1]))
    return record(*entries, first_season=chance.randrange(2), **exceptions), plan


def cases(count):
    for seed in range(count):
        chance = Random(seed)
        rules = random_rules(chance)
        yield seed, rules, *random_student(chance, rules)


def keeps_pins(plan, other):
    return all(other.terms.get(code) == plan.terms[code] for code in plan.pins)


def test_every_filled_plan_and_every_change_to_it_passes_the_check(count=60):
    filled = changed = 0
    for seed, rules, past, plan in cases(count):
        try:
            full = fill(rules, past, plan)
        except CannotFillError as error:
            reasons = error.problems
            assert reasons, seed
            continue
        assert check(rules, past, full).is_valid, seed
        assert keeps_pins(plan, full), seed
        assert set(plan.terms) <= set(full.terms), seed
        filled += 1
        for change in valid_changes(rules, past, full, most=15):
            assert check(rules, past, full.changed(change)).is_valid, (seed, change)
            assert keeps_pins(plan, full.changed(change)), (seed, change)
            changed += 1
    assert filled > count * 0.6
    assert changed > count * 5


def test_a_change_to_a_faulty_plan_adds_no_problem(count=30):
    def problems(plan):
        found = check(rules, past, plan).problems
        return {(each.kind, each.subject or each.term) for each in found if each.kind != Kind.GROUP_SHORT}

    for seed, rules, past, plan in cases(count):
        chance = Random(seed)
        plan = replace(
            plan, terms={code: chance.randint(2, 7) for code in list(rules.subjects)[::-2]} | dict(plan.terms)
        )
        for change in valid_changes(rules, past, plan, most=15):
            assert problems(plan.changed(change)) <= problems(plan), (seed, change)


def test_overlapping_groups_are_met_whenever_trying_every_allocation_meets_them(count=60):
    def meets(allocation):
        return all(
            sum(group.worth(credits[code]) for code in group.subjects if allocation.get(code) == at) >= group.amount
            for at, group in enumerate(groups)
        )

    answers = set()
    for seed in range(count):
        chance = Random(seed)
        credits = {code: chance.randint(1, 5) for code in "ABCDEF"}
        groups = tuple(
            Group("", tuple(chance.sample(list(credits), 4)), chance.choice([2, 6, 7][: 1 + 2 * bool(at)]), at > 0)
            for at in range(3)
        )
        fits = [[at for at, group in enumerate(groups) if code in group.subjects] or [None] for code in credits]
        is_possible = any(meets(dict(zip(credits, each, strict=True))) for each in product(*fits))
        assert meets(allocate(groups, credits)) == is_possible, seed
        answers.add(is_possible)
    assert answers == {True, False}
