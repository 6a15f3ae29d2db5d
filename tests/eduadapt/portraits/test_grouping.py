import numpy as np
import pytest
from scipy.stats import fisher_exact, mannwhitneyu

from eduadapt.portraits.grouping import differences as module
from eduadapt.portraits.grouping.clusters import find_clusters
from eduadapt.portraits.grouping.differences import Verdict, differences


def test_real_clusters_are_found_with_their_members_the_largest_first():
    rng = np.random.default_rng(0)
    kinds = np.repeat([1, 0, 2], [20, 30, 10])
    values = 3 * rng.normal(size=(3, 8))[kinds] + rng.normal(size=(60, 8))
    values[::4, 0] = values[0] = np.nan
    found = find_clusters(values)
    assert found.is_real
    assert found.labels == [None, *kinds[1:]]


@pytest.mark.parametrize("students", [20, 150])
def test_a_class_that_shades_from_weak_to_strong_has_only_convenient_divisions(students):
    rng = np.random.default_rng(1)
    ability = rng.normal(size=(students, 1))
    scores = rng.binomial(5, 1 / (1 + np.exp(-1 - ability)), size=(students, 5))
    found = find_clusters(np.hstack([scores, rng.poisson(np.exp(ability)), rng.random((students, 1)) < 0.3]))
    assert not found.is_real
    assert len(set(found.labels)) > 1


@pytest.mark.parametrize("values", [np.empty(0), np.eye(14), np.ones((30, 3)), np.full((30, 3), np.nan)])
def test_too_little_makes_no_clusters(values):
    assert find_clusters(values) is None


def test_students_who_are_exactly_alike_share_a_cluster():
    assert find_clusters(np.repeat([[0.0, 0.0], [1.0, 1.0]], [16, 8], axis=0)).labels == [0] * 16 + [1] * 8


def test_the_tests_agree_with_scipy():
    rng = np.random.default_rng(2)
    pair = (rng.integers(0, 6, 14).tolist(), rng.integers(2, 7, 9).tolist())
    assert module._rank_test(pair) == (pytest.approx(mannwhitneyu(*pair, method="asymptotic").pvalue), False)
    p_value, _ = module._deal_test((["a"] * 8 + ["b"] * 2, ["a"] * 3 + ["b"] * 7), 5000, rng)
    assert p_value == pytest.approx(fisher_exact([[8, 2], [3, 7]]).pvalue, abs=0.015)


def test_a_slight_difference_among_many_is_only_a_hint():
    slight, large = ([*range(6, 26)], [*range(20)]), (["a"] * 12, ["b"] * 12)
    same, few = ([1] * 9, [1] * 9), ([1] * 4, [9] * 40)
    assert differences([slight])[0].verdict == Verdict.CLEAR
    found = differences([slight, large, few, *[same] * 30])
    assert [each.verdict for each in found[:4]] == [Verdict.HINT, Verdict.CLEAR, Verdict.TOO_FEW, Verdict.CHANCE]
