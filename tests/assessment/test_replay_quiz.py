import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from assessment.routing.methods import METHODS
from benchmarks.routing import simulated_test
from eduadapt.tables import write_csv

POINTS = simulated_test(160, 12)
QUESTIONS = [f"Q{number}" for number in range(1, 13)]
PILOT, STUDENTS = POINTS[:100], POINTS[100:]


def save(path, points, questions=QUESTIONS):
    rows = ([f"Łucja {number}", *row] for number, row in enumerate(points.tolist()))
    path.write_text(write_csv([["student", *questions], *rows]), encoding="utf-8")
    return path


@pytest.fixture
def run(tmp_path):
    def run(*options, pilot=PILOT, students=STUDENTS, columns=QUESTIONS):
        output = io.StringIO()
        files = save(tmp_path / "pilot.csv", pilot), save(tmp_path / "students.csv", students, columns)
        call_command("replay_quiz", *files, "--cuts", "6,9", *options, stdout=output)
        return list(csv.DictReader(io.StringIO(output.getvalue())))

    return run


def test_it_places_students_in_bands_numbered_from_one(run):
    results = run("--agreement", "1")
    assert [int(each["band"]) for each in results] == [
        1 + (total >= 6) + (total >= 9) for total in STUDENTS.sum(axis=1)
    ]
    assert {each["confidence"] for each in results} == {"1"}


@pytest.mark.parametrize("method", METHODS)
def test_answers_that_were_not_asked_for_change_nothing(run, method):
    results = run("--method", method)
    asked = np.array([[question in each["asked"].split(";") for question in QUESTIONS] for each in results])
    assert 0 < asked.mean() < 0.8
    assert run("--method", method, students=np.where(asked, STUDENTS, 1 - STUDENTS)) == results


def test_students_start_differently_and_keep_their_route_wherever_they_stand_in_the_file(run, tmp_path):
    results = run()
    assert len({each["asked"].split(";")[0] for each in results}) > 2
    header, *rows = (tmp_path / "students.csv").read_text().splitlines()
    (tmp_path / "students.csv").write_text("\n".join([header, *rows[:9:-1]]))
    output = io.StringIO()
    call_command("replay_quiz", tmp_path / "pilot.csv", tmp_path / "students.csv", "--cuts", "6,9", stdout=output)
    assert list(csv.DictReader(io.StringIO(output.getvalue()))) == results[:9:-1]


def test_skips_put_off_wrong_answers_which_are_then_asked_after_all(run):
    results = run("--skips", "2")
    skipped = [each["skipped"].split(";") if each["skipped"] else [] for each in results]
    assert max(map(len, skipped)) == 2
    for student, result, questions in zip(STUDENTS, results, skipped, strict=True):
        assert set(questions) <= set(result["asked"].split(";"))
        assert not any(student[QUESTIONS.index(each)] for each in questions)
    with pytest.raises(CommandError, match="needs the adaptive method"):
        run("--skips", "2", "--method", "c45")


def test_columns_are_matched_by_name(run):
    assert run(students=STUDENTS[:, ::-1], columns=QUESTIONS[::-1]) == run()


def test_a_score_above_the_pilots_highest_counts_as_that(run):
    assert run(students=STUDENTS * 2) == run()


def test_given_maxima_leave_room_for_points_that_the_pilot_never_earned(run):
    student = np.array([[0.0] * 11 + [20]])
    assert run("--agreement", "1", students=student)[0]["band"] == "1"
    assert run("--agreement", "1", "--maxima", "1," * 11 + "20", students=student)[0]["band"] == "3"


def test_the_adaptive_method_passes_over_an_empty_cell(run):
    first = run()[0]["asked"].split(";")[0]
    student = np.ones((1, 12))
    student[0, QUESTIONS.index(first)] = np.nan
    (result,) = run(students=student)
    assert first not in result["asked"].split(";")
    assert (result["band"], result["lacking"]) == ("3", "")


def test_a_tree_halts_at_an_empty_cell_and_says_so(run, capsys):
    first = run("--method", "c45")[0]["asked"].split(";")[0]
    students = STUDENTS.copy()
    students[0, QUESTIONS.index(first)] = np.nan
    result = run("--method", "c45", students=students)[0]
    assert (result["band"], result["confidence"], result["lacking"]) == ("", "", first)
    assert "lack of an answer: 1." in capsys.readouterr().err


def test_a_cut_above_the_total_gets_a_warning(run, capsys):
    assert {each["band"] for each in run("--cuts", "50")} == {"1"}
    assert "nobody can reach the cut at 50" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("--cuts", value) for value in ("9,6", "6,6", "six", "nan", "", "1,2,3,4,5,6,7")),
        *(("--agreement", value) for value in ("90", "0", "0,9")),
        *(("--maxima", value) for value in ("1,1", "0")),
        *(("--skips", value) for value in ("-1", "1.5", "two")),
        ("--method", "guess"),
    ],
)
def test_a_bad_option_is_named(run, option, value):
    with pytest.raises(CommandError, match=f"{option} must be"):
        run(option, value)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"pilot": PILOT[:24]}, r"pilot\.csv: .* at least 25 students, and this has 24"),
        ({"columns": [*QUESTIONS[:11], "Q99"]}, r"students\.csv, row 1: .*Q99.* is not a question"),
        ({"students": np.ones((1, 12)) * 2}, r"students\.csv, row 2: .* above its maximum of 1"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(run, tables, message):
    with pytest.raises(CommandError, match=message):
        run("--maxima", "1", **tables)


def test_it_prints_utf8_needs_no_data_folder_and_exits_1_on_bad_input(tmp_path):
    def manage(*files):
        command = [sys.executable, Path(__file__).parents[2] / "manage.py", "replay_quiz", *files, "--cuts", "6,9"]
        settings = {"DJANGO_SETTINGS_MODULE": "eduadapt.settings", "EDUADAPT_HOME": str(tmp_path / "home")}
        return subprocess.run(command, capture_output=True, env=os.environ | settings | {"PYTHONIOENCODING": "ascii"})

    table = save(tmp_path / "pilot.csv", PILOT)
    assert manage(table, table).stdout.decode().splitlines()[1].startswith("Łucja 0,")
    assert not (tmp_path / "home").exists()
    failed = manage(table, tmp_path / "missing.csv")
    assert (failed.returncode, failed.stdout, len(failed.stderr.splitlines())) == (1, b"", 1)
    assert b"missing.csv" in failed.stderr
