from collections import Counter
from math import log2

import numpy as np
import pytest

from sequences.experiments import NOT_GIVEN, Student, Trial, grow_gain_ratio


def grow(students):
    return grow_gain_ratio(Trial.from_students(students))


def entropy(values):
    return -sum(count / len(values) * log2(count / len(values)) for count in Counter(values).values())


def gain_ratio(students, trait):
    levels = [each.levels[trait] for each in students]
    if sum(count >= 2 for count in Counter(levels).values()) < 2:
        return 0
    parts = [[each.handout for each in students if each.levels[trait] == level] for level in set(levels)]
    left = sum(len(part) / len(students) * entropy(part) for part in parts)
    return (entropy([each.handout for each in students]) - left) / entropy(levels)


def noise(seed, count=50):
    random = np.random.default_rng(seed)
    sizes = {"a": 2, "b": 5, "c": 3}
    return [
        Student(
            f"C{random.integers(5)}",
            {name: str(random.integers(size)) for name, size in sizes.items()},
            50,
            random.normal(55, 6),
        )
        for _ in range(count)
    ]


def test_leaves_hold_the_handouts_of_those_who_improved():
    rows = [
        ("shy", "C1", 60),
        ("shy", "C2", 60),
        ("shy", "C2", 51),
        ("shy", "C3", 50),
        ("bold", "C3", 70),
        ("bold", "C3", 55),
        ("bold", "C1", 40),
        (None, "C1", 60),
    ]
    found = grow([Student(handout, {"nature": nature}, 50, posttest) for nature, handout, posttest in rows])
    assert (found.students, found.improved) == (8, 6)
    assert {row.levels["nature"]: row.handouts for row in found.table} == {
        "bold": ["C3"],
        "shy": ["C2", "C1"],
        NOT_GIVEN: ["C1"],
    }
    assert found.covers.sets == [["C1", "C3"]]
    assert [found.rule.handout_for({"nature": each}) for each in ("bold", "shy", None)] == ["C3", "C2", "C1"]
    assert found.rule.limited_to(["C1", "C3"]).handout_for({"nature": "shy"}) == "C1"
    assert found.rule.case_for({"nature": "unseen"}).levels == {}


@pytest.mark.parametrize("seed", range(4))
def test_every_node_splits_on_the_highest_gain_ratio(seed):
    improvers = [each for each in noise(seed) if each.posttest > each.pretest]
    for branch in grow(noise(seed)).tree:
        members = [each for each in improvers if branch.levels.items() <= each.levels.items()]
        assert set(branch.handouts) == {each.handout for each in members}
        chosen = gain_ratio(members, branch.splits_on) if branch.splits_on else 0
        assert chosen == pytest.approx(max(gain_ratio(members, trait) for trait in "abc"), abs=1e-5)


def test_rules_found_in_noise_do_no_better_than_shuffled_ones():
    check = grow(noise(0)).shuffle
    assert check.groups > 5 and check.shuffled_groups > 5
    assert not check.beats_noise


def test_a_real_pattern_beats_the_shuffles():
    students = [
        Student(f"C{at % 2}", {"style": "ab"[at // 2 % 2]}, 50, 60 if at % 4 in (0, 3) else 45) for at in range(40)
    ]
    assert grow(students).shuffle.beats_noise


def test_without_a_pretest_there_is_no_tree():
    assert grow([Student("C1", {}, None, 60), Student("C2", {}, None, 70)]) is None
