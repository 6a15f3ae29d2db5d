import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

LEARNERS = "student,style\nAna,visual\nBo,verbal\n"


def results(trait="style", levels=("visual", "verbal")):
    """The first half of the levels gain from C1, and the second from C2."""
    lines = [f"student,handout,pretest,posttest,{trait}"]
    for at in range(120):
        handout, place, pretest = at % 2, at // 2 % len(levels), 40 + at * 7 % 23
        gain = 10 * (handout == 2 * place // len(levels)) + at * 5 % 7 - 6
        lines.append(f"s{at},C{handout + 1},{pretest},{pretest + gain},{levels[place]}")
    return "\n".join(lines) + "\n"


def run(*arguments):
    out, err = StringIO(), StringIO()
    call_command("plan_handouts", *map(str, arguments), stdout=out, stderr=err)
    return {row["student"]: row["handout"] for row in csv.DictReader(out.getvalue().splitlines())}, err.getvalue()


@pytest.fixture
def plan(tmp_path):
    def plan(results, learners=LEARNERS, *options):
        (tmp_path / "results.csv").write_text(results)
        (tmp_path / "learners.csv").write_text(learners)
        return run(tmp_path / "results.csv", tmp_path / "learners.csv", *options)

    return plan


@pytest.mark.parametrize(
    ("method", "summary"), [("evidence", "It depends on style."), ("gain-ratio", "does better than")]
)
def test_each_learner_gets_the_handout_that_suits_them(plan, method, summary):
    given, messages = plan(results(), LEARNERS, "--method", method)
    assert given == {"Ana": "C1", "Bo": "C2"}
    assert summary in messages


def test_spelling_and_separators_change_nothing(plan):
    untidy = "Spring study\n\n" + results().replace(",", ";").replace("posttest", "Post-test").replace("C2", "c2 ", 9)
    assert plan(untidy, "Student,STYLE\nAna,Visual.\nBo, VERBAL\n")[0] == {"Ana": "C1", "Bo": "c2"}


def test_an_unseen_level_or_a_missing_column_is_pointed_out(plan):
    given, messages = plan(results(), "student,style\nCy,musical\nDi,\n")
    assert given["Cy"] == given["Di"]
    assert "Nobody in the results has “musical”" in messages
    assert "There is no column “style”" in plan(results(), "student\nCy\n")[1]


def test_a_numeric_trait_is_cut_into_thirds(plan):
    given, messages = plan(results("age", range(10, 22)), "student,age\nAna,9.5\nBo,30\n")
    assert given == {"Ana": "C1", "Bo": "C2"}
    assert "cut at 13; 17" in messages


def test_a_single_handout_is_given_to_everyone(plan):
    given, messages = plan(results().replace("C2", "C1"))
    assert set(given.values()) == {"C1"}
    assert "only handout" in messages


def test_absent_and_hand_picked_students_are_counted(plan):
    text = "student,handout,posttest,randomised\nAna,C1,absent,yes\nBo,C2,60,yes\nCy,C1,99,no\nDi,,50,\n"
    messages = plan(text)[1]
    for part in ("not randomised: 1.", "C1 1 of 1, C2 0 of 1", "with no handout: 5.", "Too early to tell"):
        assert part in messages


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("student,handout\nAna,C1\n", [], "results.csv, row 1: There is no column headed “posttest”"),
        ("student,handout,posttest\nAna,C1,good\n", [], "results.csv, row 2: posttest: “good” is not a number"),
        ("student,handout,posttest\nAna,C1,5\nana,C2,6\n", [], "row 3: Duplicate student"),
        ("student,handout,posttest,posttest\nAna,C1,5,6\n", [], "Two columns are headed “posttest”"),
        ("student,handout,posttest\nAna,C1,\n", [], "No randomised student has both"),
        ("student,handout,posttest\nAna,C1,5\n", ["--method", "gain-ratio"], "above their pretest"),
        ("student,handout,posttest\nAna,C1,5\n", ["--method", "magic"], "--method must be one of"),
    ],
)
def test_bad_input_names_its_cause(plan, text, options, message):
    with pytest.raises(CommandError, match=message):
        plan(text, LEARNERS, *options)


def test_project_star_favours_small_classes(shared):
    path = shared / "data/handouts/class-size.csv"
    given, messages = run(path, path)
    assert set(given.values()) == {"small"}
    assert "small is best for everyone." in messages


def test_the_reading_trial_ranks_basal_last(shared):
    path = shared / "data/handouts/reading-methods.csv"
    assert run(path, path)[1].splitlines()[-1].startswith("  Basal: -")
