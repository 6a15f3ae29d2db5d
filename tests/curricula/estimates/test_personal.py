import numpy as np
import pytest

from curricula.estimates import (
    Change,
    Entry,
    Grading,
    History,
    Method,
    Models,
    NoEstimateError,
    Outcome,
    Reason,
    Retake,
    Status,
    Transcript,
    Validation,
    estimate_personal,
    score_changes,
    train,
    validate,
    validation,
)
from curricula.estimates.subjects import prefixes
from tests.cohorts import GRADING, cohort, gpa_of, planned_after


def trained(transcripts, grading=GRADING, fields=None):
    return Models.from_bytes(train(History.of(transcripts, grading, fields)).to_bytes())


def passed(subject, points, term=1):
    return Entry(term, subject, 3, points, Outcome.PASSED)


@pytest.fixture(scope="module")
def models():
    return trained(cohort(500, leavers=True, profiles=0.6))


@pytest.fixture(scope="module")
def plan():
    first = [passed(code, 3) for code in ("ART101", "LAW102", "BIO103")]
    return [*first, Entry(2, "ART200", 3), Entry(2, "LAW201", 3), Entry(2, "BIO202", 3)]


def test_new_students_are_estimated_well_and_four_in_five_fall_in_range(models):
    students = list(cohort(200, seed=1, leavers=True, profiles=0.6))
    students = [each for each in students if each.entries[-1].term > 1]
    found = [estimate_personal(models, planned_after(1, each.entries), each.profile) for each in students]
    final = np.array([gpa_of(each.entries) for each in students])
    so_far = np.array([gpa_of(each.entries[:3]) for each in students])
    gpa, low, high = np.transpose([(each.gpa, each.low, each.high) for each in found])
    assert np.abs(gpa - final).mean() < 0.95 * np.abs(np.polyval(np.polyfit(so_far, final, 1), so_far) - final).mean()
    assert 0.72 < np.mean((low <= final) & (final <= high)) < 0.88
    assert high.max() <= 4


def test_a_hard_subject_is_seen_as_hard_although_able_students_take_it(models, plan):
    found = estimate_personal(models, [*(passed(each.subject, 1) for each in plan[:3]), *plan[3:]])
    points = {each.subject: each.points for each in found.subjects}
    assert points["ART200"] < min(points["LAW201"], points["BIO202"]) - 0.4
    assert found.riskiest[0].subject == "ART200"
    assert found.gpa == pytest.approx((3 + sum(points.values())) / 6, abs=0.01)


def test_strength_in_a_field_and_a_profile_carry_over(models):
    def in_maths(maths, art, profile=None):
        plan = [passed("MATH104", maths), passed("ART101", art), Entry(2, "MATH203", 3)]
        return estimate_personal(models, plan, profile).subjects[0].points

    assert in_maths(4, 2) > in_maths(2, 4) + 0.05
    assert in_maths(3, 3, [1] + [np.nan] * 10) > in_maths(3, 3, [0] + [np.nan] * 10) + 0.3


def test_only_a_change_beyond_the_noise_is_worthwhile(models, plan):
    easier = Entry(2, "MATH203", 3)
    changes = [Change([plan[3]], [easier]), Change([plan[4]], [Entry(2, "NEW999", 3)]), Change([plan[4]], [plan[4]])]
    swap, unknown, same = score_changes(models, plan, changes)
    after = estimate_personal(models, [*plan[:3], easier, *plan[4:]])
    assert swap.change == pytest.approx(after.gpa - estimate_personal(models, plan).gpa, abs=1e-3)
    assert swap.worthwhile and 0 < swap.low < swap.change < swap.high
    assert not unknown.worthwhile and not same.worthwhile
    assert same.change == pytest.approx(0, abs=1e-9)


def test_among_many_subjects_that_are_all_alike_none_is_suggested():
    plan = [Entry(1, f"S{number}", 3) for number in range(6)]
    swaps = [Change([old], [Entry(1, f"S{number}", 3)]) for old in plan for number in range(6, 14)]
    for rng in map(np.random.default_rng, range(3)):
        alike = [[passed(f"S{each}", rng.uniform(1, 4)) for each in rng.permutation(14)[:6]] for _ in range(30)]
        gains = score_changes(trained(map(Transcript, alike)), plan, swaps)
        assert not any(each.worthwhile for each in gains)


def test_a_heavy_term_is_pointed_out(models, plan):
    extra = [Entry(3, f"LAW3{number:02}", 3) for number in range(1, 7)]
    assert [each.overloaded for each in estimate_personal(models, [*plan[:3], *plan[4:], *extra]).terms] == [
        False,
        True,
    ]


def test_the_chance_of_finishing_needs_leavers_and_follows_the_grades(models, plan):
    weak = [*(passed(each.subject, 1) for each in plan[:3]), *plan[3:]]
    assert estimate_personal(models, weak).finishing < estimate_personal(models, plan).finishing - 0.3
    assert estimate_personal(trained(cohort(20)), plan).finishing is None


@pytest.mark.parametrize(("retake", "gpa"), [(Retake.ALL, 3), (Retake.LAST, 2.5), (Retake.BEST, 3.5)])
def test_the_retake_rule_decides_what_counts_and_marks_without_points_never_do(models, retake, gpa):
    others = [passed("PE1", None), Entry(0, "OLD1", 9, 1, Outcome.TRANSFERRED), Entry(1, "W1", 3, 0, Outcome.UNGRADED)]
    record = [passed("ART101", 4), passed("LAW102", 3), passed("ART101", 2, term=2), *others]
    found = estimate_personal(models, record, retake=retake)
    assert (found.low, found.gpa, found.high) == pytest.approx((gpa, gpa, gpa))
    assert History.of([Transcript(record)], Grading(0, 4, retake)).final_gpa == pytest.approx([gpa])


def test_a_planned_retake_cannot_lower_the_best_grade(models):
    plan = [passed("ART101", 4), Entry(2, "ART101", 3)]
    assert estimate_personal(models, plan, retake=Retake.BEST).low > 3.9
    assert estimate_personal(models, plan, retake=Retake.LAST).low < 3.5


def test_another_scale_gives_the_same_estimate(plan):
    def rescaled(entries):
        return [each if each.points is None else each._replace(points=20 * each.points + 20) for each in entries]

    four = estimate_personal(trained(cohort(30)), plan)
    hundred = trained((Transcript(rescaled(each.entries)) for each in cohort(30)), Grading(20, 100))
    assert estimate_personal(hundred, rescaled(plan)).high == pytest.approx(20 * four.high + 20, abs=0.01)


@pytest.mark.parametrize(("takers", "hidden"), [(5, True), (6, False)])
def test_a_subject_that_five_took_looks_like_one_that_nobody_took(plan, takers, hidden):
    rare = [Transcript([*each.entries, passed("RARE1", 1, term=2)]) for each in cohort(takers, seed=2)]
    models = trained([*cohort(20), *rare])
    taken, unknown = (estimate_personal(models, [*plan, Entry(2, code, 3)]) for code in ("RARE1", "SELDOM1"))
    assert ((taken.gpa, taken.low, taken.familiar) == (unknown.gpa, unknown.low, unknown.familiar)) == hidden


def test_too_little_is_refused_with_its_reason(models, plan):
    for students in (0, 9):
        with pytest.raises(NoEstimateError, match=Reason.TOO_FEW_STUDENTS):
            estimate_personal(trained(cohort(students)), plan)
    with pytest.raises(NoEstimateError, match=Reason.NOTHING_GRADED):
        estimate_personal(models, [passed("PE1", None)])


def test_a_history_in_which_everybody_has_one_top_grade_still_gives_an_answer():
    models = trained([Transcript([passed(f"X{number}", 4)], Status.STUDYING) for number in range(10)])
    assert estimate_personal(models, [Entry(1, "Y1", 3)]).gpa == pytest.approx(4, abs=0.2)


@pytest.mark.parametrize(
    ("code", "field"), [("MATH101", "MATH"), ("CS 61A", "CS"), ("U:BIO-20", "U:BIO"), ("6.006", "6"), ("Art", "Art")]
)
def test_a_code_suggests_its_field(code, field):
    assert prefixes(code)[1] == field


@pytest.mark.parametrize(("one_by_one", "tested"), [(0, 40), (200, 10)])
def test_validation_hides_each_students_own_grades(monkeypatch, one_by_one, tested):
    """Grades that are pure noise, in subjects that few share, can be foretold only by a leak."""
    monkeypatch.setattr(validation, "MOST_TESTED", tested)
    monkeypatch.setattr(validation, "MOST_ONE_BY_ONE", one_by_one)
    rng = np.random.default_rng(0)
    noise = [Transcript([passed(f"S{rng.integers(30)}", rng.uniform(0, 4))]) for _ in range(200)]
    found = validate(History.of(noise, GRADING))
    errors = {each.method: each.error for each in found.accuracies}
    assert min(errors[Method.PERSONAL], errors[Method.PATHS]) > 0.95 * errors[Method.MEAN]
    assert (found.students, found.tested) == (200, tested)
    assert Validation.from_json(found.to_json()) == found
