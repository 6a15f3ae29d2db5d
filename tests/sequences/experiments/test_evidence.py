import json
from dataclasses import replace

import numpy as np
import pytest

from sequences.experiments import Findings, Student, Trial, TrialError, Verdict, analyse, weigh_evidence

HANDOUTS = ["C1", "C2", "C3"]


def simulate(count, effect=lambda style, handout: 0, *, seed=0, class_=None, chances=lambda style: [1 / 3] * 3):
    random, students = np.random.default_rng(seed), []
    for _ in range(count):
        style, hand = str(random.choice(["visual", "verbal"])), str(random.choice(["left", "right"]))
        handout, pretest = str(random.choice(HANDOUTS, p=chances(style))), random.normal(50, 10)
        posttest = 15 + 0.8 * pretest + effect(style, handout) + random.normal(0, 5)
        odds = dict(zip(HANDOUTS, chances(style), strict=True))
        students.append(Student(handout, {"style": style, "hand": hand}, pretest, posttest, class_, chances=odds))
    return students


def third_is_best(style, handout):
    return 6 * (handout == "C3")


def by_style(style, handout):
    return {("visual", "C1"): 8, ("verbal", "C2"): 5}.get((style, handout), 0)


def weigh(students, handouts=None):
    return weigh_evidence(Trial.from_students(students, handouts))


@pytest.fixture(scope="module")
def depends():
    return analyse(Trial.from_students(simulate(450, by_style)))


def test_a_handout_that_helps_everyone_is_named_with_a_range_round_its_gain():
    found = weigh(simulate(300, third_is_best))
    assert (found.verdict, found.best, found.traits, found.more_students) == (Verdict.ONE_BEST, "C3", [], None)
    assert 2.5 < found.gains[0].low < 4 < found.gains[0].high < 5.5
    assert sum(gain.gain for gain in found.gains) == pytest.approx(0, abs=1e-4)


def test_a_rule_depends_only_on_the_trait_that_matters(depends):
    found = depends.evidence
    assert (found.verdict, found.traits) == (Verdict.DEPENDS, ["style"])
    assert {group.levels["style"]: group.handout for group in found.groups} == {"visual": "C1", "verbal": "C2"}
    assert sum(group.students for group in found.groups) == 450


def test_printing_one_handout_gives_up_the_other_groups_gain(depends):
    one, two = depends.evidence.best_sets
    assert (one.handouts, two.handouts, two.given_up) == (["C1"], ["C1", "C2"], 0)
    assert one.given_up == pytest.approx(2.5, abs=0.8)
    assert depends.evidence.rule.limited_to(one.handouts).handout_for({"style": "verbal"}) == "C1"


@pytest.mark.parametrize("levels", [{}, {"style": None}, {"style": "musical"}])
def test_a_missing_or_unseen_level_gets_the_best_handout_overall(depends, levels):
    assert depends.evidence.rule.handout_for(levels) == depends.evidence.best == "C1"


def test_thompson_chances_favour_the_best_and_never_drop_a_handout(depends):
    chances = depends.evidence.rule.chances_for({"style": "verbal"})
    assert sum(chances.values()) == pytest.approx(1)
    assert chances["C2"] > 0.9
    assert min(chances.values()) > 0.03


def test_findings_survive_storage_and_are_the_same_every_time(depends):
    stored = json.dumps(depends.to_json(), allow_nan=False, sort_keys=True)
    assert Findings.from_json(json.loads(stored)) == depends
    assert weigh(simulate(450, by_style)) == depends.evidence


def test_noise_is_too_early_to_tell():
    found = [weigh(simulate(60, seed=seed)) for seed in range(5)]
    assert {each.verdict for each in found} == {Verdict.TOO_EARLY}
    assert all(each.more_students >= 10 for each in found)


def test_handouts_that_many_students_show_to_be_alike_are_called_as_good():
    twins = [replace(each, handout=code, chances=None) for each in simulate(1500) for code in ("C1", "C2")]
    found = weigh(twins)
    assert (found.verdict, {found.best, *found.as_good}) == (Verdict.ONE_BEST, {"C1", "C2"})


def test_students_who_were_not_randomised_change_nothing():
    students = simulate(60)
    picked = [Student("C1", {"style": "visual"}, 50, 100, randomised=False)] * 30
    assert weigh(students + picked) == weigh(students)


def test_a_stronger_class_that_mostly_had_one_handout_does_not_flatter_it():
    later = simulate(300, lambda *_: 15, seed=1, class_="later", chances=lambda style: [0.8, 0.1, 0.1])
    assert all(gain.low < 0 < gain.high for gain in weigh(simulate(150) + later).gains)


def test_a_group_that_surged_while_steered_to_one_handout_does_not_flatter_it():
    def steered(style):
        return [0.9, 0.05, 0.05] if style == "visual" else [0.05, 0.9, 0.05]

    later = simulate(400, lambda style, _: 15 * (style == "visual"), seed=1, class_="later", chances=steered)
    found = weigh(simulate(150) + later)
    assert found.traits == []
    assert all(gain.low < 0 < gain.high for gain in found.gains)


def test_classes_that_each_had_one_handout_show_nothing():
    students = [replace(each, class_=each.handout) for each in simulate(150, third_is_best)]
    assert weigh(students).verdict == Verdict.TOO_EARLY


def test_the_unit_of_the_scores_does_not_matter():
    students = simulate(90, third_is_best)
    scaled = weigh([replace(each, pretest=each.pretest / 5, posttest=400 + 10 * each.posttest) for each in students])
    assert [each.gain / 10 for each in scaled.gains] == pytest.approx(
        [each.gain for each in weigh(students).gains], abs=0.05
    )


def test_missing_pretests_and_levels_cost_no_student():
    students = [
        replace(each, pretest=None, levels={}) if at % 3 else each
        for at, each in enumerate(simulate(300, third_is_best))
    ]
    found = weigh(students)
    assert (found.students, found.best) == (300, "C3")


def test_an_untried_handout_is_explored_but_not_recommended():
    found = weigh(simulate(90), ["C0"])
    assert found.verdict == Verdict.TOO_EARLY
    assert found.rule.handout_for({}) != "C0"
    assert found.rule.chances_for({})["C0"] > 0.1


@pytest.mark.parametrize("scores", [[], [None, None], [70], [60, 80], [100] * 12])
def test_next_to_no_results_are_too_early(scores):
    students = [Student(HANDOUTS[at % 2], {"style": "visual"}, 50, score) for at, score in enumerate(scores)]
    findings = analyse(Trial.from_students(students, HANDOUTS[:2]))
    assert findings.evidence.verdict == Verdict.TOO_EARLY
    assert findings.evidence.best_sets[0].handouts == [findings.evidence.best]
    json.dumps(findings.to_json(), allow_nan=False)


def test_a_single_handout_is_given_to_everyone():
    found = weigh([replace(each, handout="C1") for each in simulate(30)])
    assert (found.verdict, found.gains[0].gain, found.rule.chances_for({})) == (Verdict.ONE_BEST, 0, {"C1": 1})


def test_too_large_a_model_is_refused():
    with pytest.raises(TrialError, match="too many handouts and traits"):
        weigh(simulate(5), [f"H{each}" for each in range(1000)])
