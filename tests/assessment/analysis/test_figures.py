import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from assessment.analysis import analyse
from assessment.analysis.answers import Answers, Picks
from tests.quizzes import simulated_points

tables = arrays(float, st.tuples(st.integers(0, 25), st.integers(1, 7)), elements=st.sampled_from([0, 0.5, 1, np.nan]))


def analysed(points, maxima=None, **options):
    points = np.array(points, dtype=float)
    return analyse(Answers(points, np.array(maxima or [1] * points.shape[1], dtype=float), **options))


def test_complete_results_with_partial_credit_give_the_textbook_figures():
    right = simulated_points(50, 9)
    points = np.column_stack([right[:, :3].sum(axis=1), right[:, 3:5].sum(axis=1) / 2, right[:, 5:]])
    found, totals = analysed(points, [3, 1, 1, 1, 1, 1]), points.sum(axis=1)

    alpha = 6 / 5 * (1 - points.var(axis=0).sum() / totals.var())
    assert found.reliability.alpha.value == pytest.approx(alpha)
    assert found.reliability.error == pytest.approx(totals.std(ddof=1) * np.sqrt(1 - alpha))
    assert found.figures[0].difficulty.value == pytest.approx(points[:, 0].mean() / 3)
    for column, figures in zip(points.T, found.figures, strict=True):
        assert figures.discrimination.value == pytest.approx(np.corrcoef(column, totals - column)[0, 1])


def test_nine_ranges_in_ten_hold_the_true_figure():
    everyone = simulated_points(12_000, 8)
    everyone = np.column_stack([everyone[:, 3:6].mean(axis=1), everyone[:, :3], everyone[:, 6:]])

    def estimates(points):
        found = analysed(points)
        first, last = found.figures[0], found.figures[-1]
        return found.reliability.alpha, first.difficulty, last.difficulty, last.discrimination

    truths = [each.value for each in estimates(everyone)]
    held = [
        [each.low <= true <= each.high for each, true in zip(estimates(points), truths, strict=True)]
        for points in np.split(everyone, 200)
    ]
    assert np.mean(held, axis=0) == pytest.approx([0.9] * 4, abs=0.07)


def test_random_draws_give_the_reliability_that_two_draws_by_the_same_students_show():
    chance, students = np.random.default_rng(1), 3000
    points = simulated_points(students, 30)
    first, second = (np.where(chance.random(points.shape).argsort(axis=1) < 6, points, np.nan) for _ in range(2))
    # The same students, who answer afresh.
    ability = np.random.default_rng(0).normal(size=(students, 1))
    again = chance.random(points.shape) < 1 / (1 + np.exp(-2 * (ability - np.linspace(-1.8, 1, 30))))
    retest = np.corrcoef(np.nansum(first, axis=1), np.where(np.isnan(second), 0, again).sum(axis=1))[0, 1]

    found = analysed(first, draws=[(range(30), 6)])
    assert found.reliability.questions == 6
    assert found.reliability.alpha.value == pytest.approx(retest, abs=0.03)
    assert [each.difficulty.value for each in found.figures] == pytest.approx(points.mean(axis=0), abs=0.06)
    assert not any(flag.is_fault for flag in found.flags if flag)


def test_a_question_on_trial_is_judged_but_changes_no_other_figure():
    points = simulated_points(80, 9)
    with_trial, without = analysed(points, trials=1), analysed(points[:, :8])
    assert with_trial.reliability.alpha.value == pytest.approx(without.reliability.alpha.value)
    assert with_trial.figures[0].discrimination.value == pytest.approx(without.figures[0].discrimination.value)
    expected = np.corrcoef(points[:, 8], points[:, :8].sum(axis=1))[0, 1]
    assert with_trial.figures[8].discrimination.value == pytest.approx(expected)


def test_options_are_counted_in_each_third_and_blanks_apart():
    others = np.repeat([[0, 0], [1, 0], [1, 1]], 4, axis=0)
    choices = np.array([-1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1])
    picks = Picks(choices[:, None] == np.arange(3), np.full(12, True), [1, 0, 0])
    figures = analysed(np.column_stack([choices == 0, others]), picks={0: picks}).figures[0]
    counted = [(each.students, each.strong, each.weak) for each in (*figures.options, figures.blank)]
    assert counted == [(5, 0.75, 0), (6, 0.25, 0.75), (0, 0, 0), (1, 0, 0.25)]


def test_too_few_students_give_only_the_shares():
    found = analysed(simulated_points(9, 6))
    assert found.reliability is None and not any(found.flags)
    assert all(each.difficulty and each.discrimination is None and each.strong is None for each in found.figures)


@pytest.mark.filterwarnings("error")
@given(tables)
def test_any_table_gives_ordered_finite_ranges_whatever_the_order_of_its_students(points):
    found, reversed_ = analysed(points), analysed(points[::-1])
    assert found.flags == reversed_.flags
    for figures, same in zip(found.figures, reversed_.figures, strict=True):
        assert (figures.strong, figures.weak) == pytest.approx((same.strong, same.weak))
        for each in filter(None, [figures.difficulty, figures.discrimination]):
            assert -1.000001 <= each.low <= each.value <= each.high <= 1.000001
    if found.reliability:
        alpha = found.reliability.alpha
        assert -np.inf < alpha.low <= alpha.value <= alpha.high <= 1
