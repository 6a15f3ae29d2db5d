from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from sequences.experiments import Orders, Student, Trial, assign, control_chart, detectable_difference, most_handouts
from sequences.experiments.attrition import Missing, count_missing

HANDOUTS = ["C1", "C2", "C3"]


@pytest.mark.parametrize("seed", range(10))
def test_orders_are_the_permutations_that_keep_the_constraints(seed):
    random, units = np.random.default_rng(seed), [1, 2, 4, 7, 9]
    constraints = [random.choice(units, 2, replace=False).tolist() for _ in range(seed % 5)]
    expected = [
        list(each) for each in permutations(units) if all(each.index(a) < each.index(b) for a, b in constraints)
    ]
    orders = Orders(units, constraints)
    assert (orders.count, orders.page(0, 200), orders.page(3, 2)) == (len(expected), expected, expected[3:5])
    assert [list(each) for each in permutations(units) if orders.allows(each)] == expected


def test_twelve_units_are_counted_and_paged_without_listing_them():
    orders = Orders(range(12))
    assert orders.count == 479_001_600
    assert orders.page(orders.count - 1, 50) == [list(range(11, -1, -1))]


def test_contradictory_constraints_leave_no_order():
    assert Orders([1, 2, 3], [(1, 2), (2, 3), (3, 1)]).page(0, 10) == []


def test_the_detectable_difference_agrees_with_power_tables():
    # Cohen (1988): 64 in each group detect half a deviation, and 26 detect 0.8.
    assert detectable_difference(128, 2, correlation=0) == pytest.approx(0.5, abs=0.01)
    assert detectable_difference(52, 2, correlation=0) == pytest.approx(0.8, abs=0.01)
    assert detectable_difference(30, 1) is None
    assert [most_handouts(students) for students in (0, 50, 60)] == [2, 2, 3]


def test_the_control_chart_points_at_an_outlier():
    chart = control_chart([None, 5, *[60, 62, 64] * 8])
    assert (chart.outliers, chart.can_flag) == ([1], True)
    assert chart.high - chart.mean == pytest.approx(3 * np.std([5, *[60, 62, 64] * 8], ddof=1))
    assert not control_chart([0] + [100] * 9).can_flag
    assert control_chart([50, None]) is None


def test_each_three_neighbours_on_the_pretest_get_all_three_handouts():
    pretests = np.random.default_rng(0).permutation(30).tolist()
    drawn = dict(zip(pretests, assign(HANDOUTS, pretests, seed=1), strict=True))
    assert all({drawn[start + step].handout for step in range(3)} == set(HANDOUTS) for start in range(0, 30, 3))


def test_late_joiners_keep_the_handouts_even():
    given = [each.handout for each in assign(HANDOUTS, [50, None, 70, 20], seed=0)]
    for seed in range(5):
        given.append(assign(HANDOUTS, [None], earlier=given, seed=seed)[0].handout)
    assert set(Counter(given).values()) == {3}


@pytest.mark.parametrize("chances", [None, [{"C1": 0.7, "C2": 0.3}] * 3 + [{"C2": 0.1, "C3": 0.9}]])
def test_the_recorded_chances_are_the_real_ones(chances):
    draws = [assign(HANDOUTS, [10, 90, None, 40], chances=chances, seed=seed) for seed in range(1000)]
    for own in zip(*draws, strict=True):
        shares = {code: np.mean([each.handout == code for each in own]) for code in HANDOUTS}
        assert shares == pytest.approx(own[0].chances, abs=0.05)


def sat(handout, assigned, missing, class_=None):
    return [Student(handout, {}, 50, None if at < missing else 60, class_) for at in range(assigned)]


def test_missing_posttests_are_counted_and_flagged_when_uneven():
    uneven = count_missing(Trial.from_students(sat("C1", 20, 9) + sat("C2", 20, 1)))
    assert (uneven.handouts, uneven.uneven) == ([Missing("C1", 20, 9), Missing("C2", 20, 1)], True)
    assert not count_missing(Trial.from_students(sat("C1", 20, 4) + sat("C2", 20, 2))).uneven


def test_a_class_that_has_yet_to_sit_the_posttest_raises_no_flag():
    students = sat("C1", 20, 2) + sat("C2", 20, 2) + sat("C1", 28, 28, "later") + sat("C2", 2, 2, "later")
    assert not count_missing(Trial.from_students(students)).uneven
