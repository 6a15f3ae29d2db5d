import pytest

from curricula.estimates import Entry, Outcome, Retake
from curricula.queries.programmes import term_name
from curricula.queries.rule_faults import try_rules
from curricula.queries.rule_wording import word_problem
from curricula.rules import (
    Calendar,
    CannotFillError,
    Group,
    Kind,
    Plan,
    Problem,
    RequisiteError,
    State,
    check,
    fill,
    parse,
    valid_changes,
    written,
)
from curricula.rules.bottlenecks import cycles, factors
from tests.programmes import FALL, SPRING, computing, elective, record, rule_book, subject, took


def found(rules, past=None, **terms):
    return [(problem.kind, problem.subject) for problem in check(rules, past or record(), Plan(terms)).problems]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ma 101 AND (cs100 or CS 110)", "MA101 and (CS100 or CS110)"),
        ("A1, B1, or C1", "A1 or B1 or C1"),
        ("A1, B1; C&EE 1 & D1.", "A1 and B1 and C&EE1 and D1"),
        ("MA101 with a grade of c- or better or MA105 (min B)", "MA101 >= C- or MA105 >= B"),
        ("MA101≥6,5 and OR 501 and MIN 101", "MA101 >= 6,5 and OR501 and MIN101"),
        (" None ", ""),
    ],
)
def test_requisites_are_read_as_registrars_type_them(typed, meant):
    assert written(parse(typed)) == meant
    assert parse(meant) == parse(typed)


@pytest.mark.parametrize("typed", ["A and B or C", "(A or B", "A and", "A) B", "A >=", "(" * 400])
def test_an_unclear_requisite_is_refused(typed):
    with pytest.raises(RequisiteError):
        parse(typed)


def test_a_problem_says_what_where_and_how_to_mend_it():
    plan = Plan({"CS100": 1, "CS200": 1, "CS300": 2})
    said = [str(word_problem(each, computing())) for each in check(computing(), record(), plan).problems]
    assert said[0] == (
        "CS200 Data structures, in term 1, needs CS100 first. "
        "Plan what it needs for an earlier term. Or move it to term 2."
    )
    assert "CS300 Algorithms is not offered in term 2, only in Fall." in said[1]
    assert "needs MA102 or ST200 first" in said[2]
    assert "“Options” is 2 subjects short" in said[-1]


def test_every_kind_of_problem_has_words():
    assert all(word_problem(Problem(kind, "MA101", 1), computing()).mend for kind in Kind)


def test_corequisites_may_be_mutual_and_strict_ones_share_a_term():
    rules = rule_book(subject("A", by="B"), subject("B", by="A", beside="LAB"), subject("LAB"))
    assert found(rules, A=2, B=2, LAB=2) == []
    assert found(rules, A=1, B=2, LAB=1) == [(Kind.COREQUISITE, "A"), (Kind.TOGETHER, "B")]
    assert found(rules, record(took(1, "LAB", "B"), took(1, "A", "B"), took(1, "B", "F")), B=2) == []


def test_a_grade_below_the_minimum_calls_for_a_retake():
    rules = rule_book(subject("A"), subject("B", "A >= C"), subject("C", minimum="B"))
    past = record(took(1, "A", "D"), took(1, "C", "B-"))
    assert found(rules, past, B=2) == [(Kind.PREREQUISITE, "B"), (Kind.LOW_GRADE, "C")]
    assert set(fill(rules, past, Plan()).terms) == {"A", "B", "C"}
    assert check(rules, past, Plan({"A": 2, "C": 2, "B": 3})).progress.credits.planned == 6


@pytest.mark.parametrize(("retake", "stands"), [(Retake.LAST, False), (Retake.BEST, True), (Retake.ALL, True)])
def test_the_retake_rule_decides_whether_a_pass_stands(retake, stands):
    past = record(took(1, "A", "C"), took(2, "A", "F"), took(3, "A", Outcome.UNGRADED))
    assert check(rule_book(subject("A"), retake=retake), past, Plan()).is_valid == stands


def test_waivers_substitutes_transfers_and_subjects_in_progress_count():
    rules = rule_book(
        *map(subject, "WSTP"),
        subject("Z", "W and S and T >= B and P"),
        elective("E"),
        elective("F", "E"),
        groups=(Group("Options", ("E", "F"), 1),),
    )
    entries = took(0, "T", Outcome.TRANSFERRED), took(1, "E", "B"), took(2, "P", Outcome.PLANNED)
    past = record(*entries, waived=frozenset("W"), substitutions={"S": "E"})
    # E stands in for S, so it does not count for the group too.
    assert found(rules, past, Z=3) == [(Kind.GROUP_SHORT, "")]
    progress = check(rules, past, Plan({"Z": 3, "F": 3})).progress
    assert (progress.credits.done, progress.credits.in_progress, progress.credits.planned) == (6, 3, 6)
    assert (progress.required.subjects["P"], progress.credits.short) == (State.IN_PROGRESS, 0)
    assert found(rules, past, Z=2, X=3)[:2] == [(Kind.UNKNOWN, "X"), (Kind.PAST, "Z")]
    assert (Kind.PREREQUISITE, "F") not in found(rules, record(permitted=frozenset("F")), F=1)


@pytest.mark.parametrize("here", ["F", "D"])
def test_transfer_credit_makes_up_for_a_poor_attempt_here(here):
    past = record(took(0, "A", Outcome.TRANSFERRED), took(1, "A", here))
    assert found(rule_book(subject("A"), subject("B", "A >= C")), past, B=2) == []


def test_points_in_thirds_are_the_grade_that_the_scale_rounds():
    rules = rule_book(subject("A", minimum="C-"))
    assert [bool(found(rules, record(Entry(1, "A", 3, each, Outcome.PASSED)))) for each in (1.67, 1.6)] == [False, True]
    assert [rules.scale.outcome(each) for each in (0.67, 0.6)] == [Outcome.PASSED, Outcome.FAILED]


def test_a_substitute_needs_the_grade_that_its_subject_needs():
    rules = rule_book(subject("A", minimum="C"), subject("B", "A"))
    assert found(rules, record(took(1, "X", "C"), substitutions={"A": "X"}), B=2) == []
    past = record(took(1, "X", "D"), substitutions={"A": "X"})
    assert found(rules, past, B=2) == [(Kind.PREREQUISITE, "B"), (Kind.MISSING, "A")]


def test_a_strict_corequisite_may_be_taken_in_place_of_its_substitute():
    rules, past = rule_book(subject("A", beside="L"), subject("L")), record(substitutions={"L": "ABROAD"})
    assert found(rules, past, A=1, L=1) == []


def test_a_required_subject_may_stand_in_for_another():
    rules, past = rule_book(subject("A"), subject("B")), record(substitutions={"A": "B"})
    plan = fill(rules, past, Plan())
    assert (list(plan.terms), check(rules, past, plan).progress.credits.short) == (["B"], 0)


def test_limits_are_problems_and_light_or_late_terms_are_notes():
    rules = rule_book(*map(subject, "ABCDE"), most_credits=6, fewest_credits=6, terms=2, degree_credits=18)
    report = check(rules, record(), Plan({"A": 1, "B": 1, "C": 1, "D": 2, "E": 3}))
    assert [(each.kind, each.amount) for each in report.problems] == [(Kind.OVERLOAD, 9), (Kind.CREDITS_SHORT, 3)]
    assert [(each.kind, each.term) for each in report.notes] == [(Kind.LIGHT, 2), (Kind.LATE, 3)]


def test_filling_keeps_the_plan_spreads_the_load_and_ends_on_time():
    plan = fill(computing(), record(), Plan({"CS320": 4, "MA101": 2}, frozenset({"CS320"})))
    assert (plan.terms["CS320"], plan.terms["MA101"], len(plan.terms)) == (4, 2, 8)
    assert list(check(computing(), record(), fill(computing(), record(), Plan())).progress.loads.values()) == [6] * 4


def test_filling_moves_a_misplaced_subject_but_never_a_pin():
    assert fill(computing(), record(), Plan({"CS300": 1})).terms["CS300"] == 3
    with pytest.raises(CannotFillError) as raised:
        fill(computing(), record(), Plan({"CS300": 1}, frozenset({"CS300"})))
    assert [(each.kind, each.subject) for each in raised.value.problems] == [(Kind.PREREQUISITE, "CS300")]


def test_filling_takes_the_way_round_a_loop_and_skips_the_summer():
    rules = rule_book(
        subject("A", "B or C"), subject("B", "A"), elective("C"), calendar=Calendar(tuple("FWS"), frozenset({2}))
    )
    assert fill(rules, record(), Plan()).terms == {"C": 1, "A": 2, "B": 4}


def test_filling_names_a_subject_that_no_term_can_hold():
    rules = rule_book(subject("A", beside="LAB", offered=FALL), subject("LAB", offered=SPRING))
    with pytest.raises(CannotFillError) as raised:
        fill(rules, record(), Plan())
    assert raised.value.problems == (Problem(Kind.IMPOSSIBLE, "A"),)


def test_changes_swap_electives_and_move_or_trade_terms():
    rules = rule_book(
        subject("A"),
        subject("B"),
        subject("C", "A"),
        *map(elective, "XY"),
        groups=(Group("G", ("X", "Y"), 1),),
        most_credits=6,
    )
    changes = valid_changes(rules, record(), Plan({"A": 1, "B": 1, "C": 2, "X": 2}))
    assert [dict(each.added) for each in changes] == [{"Y": 2}, {"B": 2, "X": 1}]


def test_blocking_and_delay_factors():
    rules = rule_book(
        subject("A"), subject("B", "A"), subject("C", "B or D"), subject("D"), subject("E", by="B"), subject("F")
    )
    assert factors(rules) == {"A": (2, 3), "B": (1, 3), "C": (0, 3), "D": (0, 2), "E": (0, 3), "F": (0, 1)}
    assert factors(rule_book(subject("A", by="B"), subject("B", by="A"))) == {"A": (1, 2), "B": (1, 2)}


def test_only_a_ring_with_no_way_in_is_a_cycle():
    assert cycles(rule_book(subject("A", "B"), subject("B", by="C"), subject("C", "A"), subject("D", "A"))) == [
        list("ABC")
    ]
    assert not cycles(rule_book(subject("A", "B or C"), subject("B", "A", by="D"), subject("C"), subject("D", by="B")))


def test_an_adviser_is_told_which_strict_corequisite_cannot_be_met():
    rules = rule_book(subject("A"), subject("B", by="A"), subject("C", "B", beside="A"))
    assert try_rules(rules) == (0, ["C must be taken together with A, but its prerequisites put A earlier."])


def test_terms_are_named_by_the_calendar():
    assert [term_name(Calendar(), 2024, term) for term in (1, 2, 3)] == ["Fall 2024", "Spring 2025", "Fall 2025"]
    assert term_name(Calendar(("Semester 1", "Semester 2")), 2024, 2, first_season=1) == "Semester 1, 2025"
