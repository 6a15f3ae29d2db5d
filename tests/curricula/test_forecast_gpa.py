import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from curricula.transcripts import read_term
from tests.cohorts import cohort

HEADER = "student,term,course,credits,grade\n"
ROWS = [
    f"s{number},{term},{subject},{credits},{'FDCBA'[int(points)]}\n"
    for number, transcript in enumerate(cohort(12, terms=2, choice=1))
    for term, subject, credits, points, _ in transcript.entries
]
HISTORY = HEADER + "".join(ROWS)
PLANS = HEADER + "Ana,1,ART101,3,A\nAna,2,LAW201,3,\nBo,1,ART101,3,D\nBo,2,NEW1,3,\n"
PATHS = ("--method", "paths")


@pytest.fixture
def forecast(tmp_path):
    def forecast(history=HISTORY, plans=PLANS, *options):
        files, out, err = [tmp_path / "history.csv", tmp_path / "plans.csv"], StringIO(), StringIO()
        for file, text in zip(files, (history, plans), strict=True):
            file.write_text(text)
        call_command("forecast_gpa", *map(str, files), *options, stdout=out, stderr=err)
        rows = csv.DictReader(out.getvalue().splitlines())
        return {row["student"]: [float(row[name]) for name in ("low", "gpa", "high")] for row in rows}, err.getvalue()

    return forecast


def test_each_plan_gets_an_estimate_inside_its_range(forecast):
    found, messages = forecast()
    assert found["Bo"][0] < found["Bo"][1] < found["Bo"][2] < found["Ana"][1] < found["Ana"][2] <= 4
    assert "nobody in the history took: NEW1" in messages


def test_order_spelling_and_named_terms_change_nothing(forecast):
    def untidy(text):
        text = text.replace(",1,", ",Fall 2023,").replace(",2,", ",2024 SP,").replace("ART", "art ").replace(",B", ",b")
        return "Registry export\n\n" + text.replace(",", ";").replace("credits", "Credit hours")

    assert forecast(untidy(HEADER + "".join(reversed(ROWS))), untidy(PLANS))[0] == forecast()[0]


def test_retakes_and_marks_without_points(forecast):
    rows = "a,1,X,3,F,0\na,2,X,3,B,3\na,2,Y,1,A,\na,2,Z,3,P,0\na,2,V,,W,\na,,U,3,TR,4\n"
    history = HEADER.replace("\n", ",points\n") + rows
    assert forecast(history, PLANS, *PATHS)[0]["Ana"][1] == round(13 / 7, 3)
    assert forecast(history, PLANS, *PATHS, "--retake", "last")[0]["Ana"][1] == 3.25


def test_the_papers_letters_need_their_points(forecast):
    history = HEADER + "a,1,X,3,S\na,1,Y,1,E\n"
    with pytest.raises(CommandError, match="row 2: “S” could be the top grade"):
        forecast(history, PLANS, *PATHS)
    assert forecast(history, PLANS, *PATHS, "--grades", "S=4,A=4,D=0,E=0")[0]["Ana"][1] == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Cy,1,X,3,Z", "“Z” is not a known grade"),
        ("Cy,1,X,3,35", "35 is off the scale"),
        ("Cy,soon,X,3,A", "“soon” is not a term"),
        ("Cy,Fall 2024,X,3,A", "The terms “1” and “Fall 2024” cannot be put in order"),
        ("Cy,1,X,-3,A", "Credits run from 0"),
        (",1,X,3,A", "This row names no student"),
        ("Cy,1,,3,A", "This row names no course"),
    ],
)
def test_a_bad_row_is_named(forecast, row, cause):
    with pytest.raises(CommandError, match=f"plans.csv, row 6: {cause}"):
        forecast(HISTORY, f"{PLANS}{row}\n")


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        (HEADER + ROWS[0], "needs 10 students"),
        (HISTORY.replace("grade", "result"), "no column headed “points” or “grade”"),
        ("student,term,course,credits,grade,points\na,1,X,3,A,12\na,1,Y,1,A,4\n", "multiplied by the credits"),
    ],
)
def test_a_history_that_cannot_be_used_is_refused(forecast, history, cause):
    with pytest.raises(CommandError, match=cause):
        forecast(history)


@pytest.mark.parametrize(
    "terms",
    [
        "1|2.0|Term 3|4th semester|Semester V|T10",
        "Fall 2023|Winter 2024|SP24|Summer I 2024|2024 Summer 2|24/FA|2024/25 Spring",
        "WS 2023/24|SoSe 2024|Wintersemester 2024/2025|2025-09-01|Jan 2026",
        "2023-2|2024.1|Semester 2, 2024|2025/26 S1|2025-26 S2",
        "Year 1 Semester 2|Semester 1, Year 2|Y2S2",
        "202390|202410",
    ],
)
def test_terms_are_put_in_order(terms):
    found = [read_term(each) for each in terms.split("|")]
    assert found == sorted(set(found))
    assert len({each.kind for each in found}) == 1
