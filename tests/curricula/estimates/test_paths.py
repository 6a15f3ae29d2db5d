import numpy as np
import pytest

from curricula.estimates import (
    SMALLEST_GROUP,
    Entry,
    History,
    Method,
    NoEstimateError,
    Outcome,
    Status,
    Transcript,
    normalised,
    similar_tree,
    train,
    validate,
)
from curricula.estimates.paths import Paths
from tests.cohorts import GRADING


def path(terms, points=None):
    """ "ab c" takes a and b, then c."""
    outcome = Outcome.PLANNED if points is None else Outcome.PASSED
    return [Entry(term, code, 1, points, outcome) for term, codes in enumerate(terms.split(), 1) for code in codes]


def history(*students):
    return History.of([Transcript(path(terms, points)) for terms, points in students], GRADING)


def tree(*students, for_student=False):
    return Paths.learn(history(*students), np.zeros(len(students), int)).tree(for_student=for_student)


FORMER = [("ab c e", 4), ("ba c f", 3), ("ab d e", 2), ("x c e", 1)]


@pytest.mark.parametrize(
    ("plan", "expected"), [("ab c e", (4, 1, 3)), ("ba c z", (3.5, 2, 2)), ("ab e", (3, 3, 1)), ("a c e", (2.5, 4, 0))]
)
def test_a_plan_gets_the_mean_under_its_longest_shared_start(plan, expected):
    found = tree(*FORMER).estimate(path(plan))
    assert (found.gpa, found.students, found.shared_terms) == expected
    assert 0 <= found.low < found.gpa <= found.high <= 4


def test_those_still_studying_are_not_in_the_tree():
    with pytest.raises(NoEstimateError):
        train(History.of([Transcript(path("a", 4), Status.STUDYING)], GRADING)).paths.tree(for_student=False)


def test_the_best_continuation_is_worthwhile_only_with_evidence():
    few = tree(*FORMER).best_continuation(path("ab z"))
    assert (few.shared_terms, few.terms, few.gpa, few.gain.worthwhile) == (1, [("c",), ("e",)], 4, False)
    many = tree(*FORMER * 30).best_continuation(path("ab d e"), keep=1)
    assert (many.gain.change, many.gain.worthwhile) == (2, True)
    assert tree(*FORMER).best_continuation(path("q c"), keep=1) is None


def test_the_outline_keeps_the_plans_own_branch():
    root = tree(*FORMER).outline(path("x c"), widest=1)
    assert [(each.subjects, each.students, each.on_plan) for each in root.children] == [(("x",), 1, True)]
    assert tree(*FORMER).outline().children[0].subjects == ("a", "b")


def test_a_branch_is_hidden_from_students_if_its_parent_less_it_is_one_person():
    former = [*[("a b", 3)] * 7, ("a c", 1), *[("x", 2)] * 6]
    assert tree(*former).estimate(path("a b")).students == 7
    assert tree(*former, for_student=True).estimate(path("a b")).students == 8
    assert tree(*former, for_student=True).best_continuation(path("a")) is None


@pytest.mark.parametrize("seed", range(5))
def test_no_sum_or_difference_of_what_students_see_is_about_few_people(seed):
    """People who are in exactly the same visible figures cannot be told apart, so there must be enough of them."""
    rng = np.random.default_rng(seed)
    former = [(" ".join(rng.choice(list("abc"), rng.integers(1, 5), p=[0.7, 0.25, 0.05])), 3) for _ in range(150)]
    paths = Paths.learn(history(*former), rng.integers(2, size=150))
    figures = []
    for group in (None, 0, 1):
        seen = paths.tree(for_student=True, group=group)
        for steps in (paths.steps_of(path(terms)) for terms in dict(former)):
            figures += [np.isin(np.arange(150), seen._follow(steps[:depth])[1]) for depth in range(len(steps) + 1)]
    alike = np.unique(figures, axis=1, return_counts=True)[1]
    assert len(alike) > 6 and alike.min() >= SMALLEST_GROUP


def profile_of(models, plan):
    return models.similarity.profiles_of(History.of([Transcript(plan)], GRADING))[0]


def test_similar_students_are_found_by_questionnaire_or_by_transcript():
    def student(kind, answered):
        entries = [*path("a", 4 - 2 * kind), Entry(2, "xy"[kind], 1, 4 - 2 * kind, Outcome.PASSED)]
        return Transcript(entries, profile=[normalised(10 + 30 * kind, 10, 40)] * 11 if answered else None)

    models = train(History.of([student(number % 2, number < 20) for number in range(64)], GRADING))
    # Subject a has ten students of profile 0 with 4 points, and ten of profile 1 with 2.
    assert profile_of(models, path("a", 3)) == pytest.approx([1 / 3] * 11)
    assert profile_of(models, [*path("a", 1), *path("y", 3)]) == pytest.approx([(1 / 3 + 3) / 4] * 11)
    assert similar_tree(models, path("a"), [0] * 11, for_student=True).estimate(path("a")).gpa == 4
    assert similar_tree(models, path("y", 3), None, for_student=True).estimate(path("a")).gpa == 2


def test_leaving_one_out_matches_a_sum_by_hand():
    found = validate(history(*[("a", 4), ("a", 3)] * 2, *[("b", 2)] * 5, ("c", 1)))
    paths = next(each for each in found.without_lonely if each.method == Method.PATHS)
    assert found.lonely == 0.1
    assert (paths.students, paths.error) == (9, pytest.approx(4 * (2 / 3) / 9))
    assert validate(history(*FORMER)) is None
