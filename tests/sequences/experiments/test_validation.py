import numpy as np
import pytest

from sequences.experiments import Student, Trial
from sequences.experiments.validation import cross_validate


def trial(students, effect):
    """Each of two styles gains `effect` from its own handout, so the best rule beats the draw by half of that."""
    random, rows = np.random.default_rng(1), []
    for number in range(students):
        style, handout, ability = random.integers(2), random.integers(2), random.normal(60, 10)
        levels = {"style": "ab"[style], "noise": "xyz"[random.integers(3)]}
        posttest = ability + effect * (style == handout) + 5 * (number % 3) + random.normal(0, 3)
        rows.append(Student(f"C{handout + 1}", levels, ability, posttest, class_=number % 3))
    return Trial.from_students(rows)


@pytest.mark.parametrize("effect", [0, 8])
def test_the_held_out_gain_is_the_true_one(effect):
    found = cross_validate(trial(600, effect)).evidence
    assert found.low < effect / 2 < found.high
    assert found.high - found.low < 1.5


def test_too_few_students_give_no_figure_but_say_how_many_would():
    found = cross_validate(trial(30, 8))
    assert (found.evidence, found.gain_ratio, found.needed) == (None, None, 50)
