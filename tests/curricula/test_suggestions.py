"""Whatever is suggested passes the rule check, though the history was made under other rules."""

from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from curricula.estimates import Entry, History, Outcome, Transcript, train
from curricula.queries.estimate_wording import word_change
from curricula.queries.suggestions import Studies, path_suggestions, personal_suggestions
from curricula.rules import CannotFillError, Change, Plan, Record, check, fill
from tests.programmes import FALL, SPRING, computing, took

ELECTIVES = {"ST200": -1.2, "CS310": -0.4, "CS320": 0.5, "HU100": 1}
CORE = {"MA101": 1, "CS100": 1, "MA102": 2, "CS200": 2, "CS300": 3, "CS400": 4}


def history():
    chance = Random(0)
    for first in ELECTIVES:
        for second in sorted(ELECTIVES.keys() - {first}):
            for _student in range(7):
                points = {code: chance.gauss(2.6 + ELECTIVES.get(code, 0), 0.15) for code in CORE | ELECTIVES}
                terms = CORE | {first: 3, second: 4}
                yield Transcript([Entry(t, code, 3, min(points[code], 4), Outcome.PASSED) for code, t in terms.items()])


def test_every_suggested_plan_passes_the_rule_check_and_keeps_its_pins():
    models, offered = train(History.of(history(), computing().grading)), {"personal": 0, "paths": 0}

    @settings(max_examples=70)
    @given(
        seasons=st.dictionaries(st.sampled_from([*ELECTIVES]), st.sampled_from([FALL, SPRING]), max_size=2),
        electives=st.permutations([*ELECTIVES]),
        grades=st.sampled_from(["", "BB", "AB", "DB", "BF"]),
        pins=st.frozensets(st.sampled_from([*CORE, *ELECTIVES]), max_size=3),
        most_credits=st.sampled_from([6, 9]),
    )
    def holds(seasons, electives, grades, pins, most_credits):
        rules = computing(most_credits=most_credits)
        changed = {code: replace(rules.subjects[code], offered=season) for code, season in seasons.items()}
        rules = replace(rules, subjects=rules.subjects | changed)
        record = Record([took(1, code, grade) for code, grade in zip(CORE, grades, strict=False)])
        try:
            wanted = CORE | {electives[0]: 3, electives[1]: 4}
            to_come = {code: term for code, term in wanted.items() if term >= record.next_term}
            terms = fill(rules, record, Plan(to_come)).terms
        except CannotFillError:
            return
        studies = Studies(rules, record, Plan(terms, pins.intersection(terms)))
        found = {
            "personal": personal_suggestions(models, studies, None),
            "paths": path_suggestions(models.paths.tree(for_student=True), studies),
        }
        for method, suggestions in found.items():
            for each in suggestions:
                offered[method] += 1
                plan = studies.plan.changed(each.change)
                assert check(rules, record, plan).problems == ()
                assert plan.terms != terms
                assert all(plan.terms[code] == terms[code] for code in studies.plan.pins)
                assert 0 < each.gain.low < each.gain.change < each.gain.high

    holds()
    assert min(offered.values()) >= 5


def test_a_change_is_worded_as_swaps_and_moves():
    change = Change({"ST200": 3, "CS400": 4, "CS310": 5}, {"HU100": 3, "CS400": 5, "CS320": 4})
    assert word_change(change, computing(), "term {}".format) == [
        "Take HU100 Ethics instead of ST200 Statistics in term 3.",
        "Take CS320 Graphics in term 4.",
        "Drop CS310 Databases from term 5.",
        "Move CS400 Project to term 5.",
    ]
