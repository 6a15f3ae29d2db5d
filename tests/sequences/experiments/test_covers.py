import csv
from itertools import combinations

import numpy as np
import pytest

from sequences.experiments import covers, smallest_covers


@pytest.mark.parametrize("seed", range(20))
def test_smallest_covers_are_those_that_trying_every_set_finds(seed):
    random, codes = np.random.default_rng(seed), list("abcdefgh")
    groups = [set(random.choice(codes, random.integers(1, 5)).tolist()) for _ in range(12)]
    every = [
        list(each)
        for size in range(9)
        for each in combinations(codes, size)
        if all(group & set(each) for group in groups)
    ]
    expected = [each for each in every if len(each) == len(every[0])]
    found = smallest_covers(groups)
    assert (found.sets, found.count, found.size, found.exact) == (expected, len(expected), len(every[0]), True)


def test_a_search_that_stops_short_says_so_and_still_covers(monkeypatch):
    monkeypatch.setattr(covers, "MOST_COVER_WORK", 1000)
    groups = [{f"C{each}" for each in row} for row in np.random.default_rng(0).integers(60, size=(200, 3))]
    found = smallest_covers(groups)
    assert not found.exact
    assert all(group & set(found.sets[0]) for group in groups)


def test_the_papers_five_handouts_are_one_of_eleven_smallest_covers(shared):
    rows = csv.DictReader((shared / "data/handouts/published-groups.csv").read_text().splitlines())
    found = smallest_covers(row["handouts"].split() for row in rows)
    assert (found.size, found.count) == (5, 11)
    assert ["C1", "C2", "C6", "C8", "C10"] in found.sets


@pytest.mark.parametrize("seed", range(10))
def test_best_sets_are_those_that_trying_every_set_finds(seed):
    random = np.random.default_rng(seed)
    gains, shares = random.normal(size=(15, 8)), random.dirichlet([1] * 15)
    found = covers.best_sets(list("abcdefgh"), gains, shares)
    for size, each in enumerate(found, start=1):
        best = max(shares @ gains[:, list(chosen)].max(axis=1) for chosen in combinations(range(8), size))
        assert (each.gain, len(each.handouts), each.exact) == (pytest.approx(best), size, True)
        assert each.given_up == pytest.approx(shares @ gains.max(axis=1) - best)
    assert len(found) == len(set(gains.argmax(axis=1)))
