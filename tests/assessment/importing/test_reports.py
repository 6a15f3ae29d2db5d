import random
from datetime import UTC, datetime

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from assessment.importing.attempts import Keep
from assessment.importing.dates import read_dates
from assessment.importing.points_table import read_points_table
from eduadapt.tables import TableError
from tests.reports import CANVAS, LETTERS, MOODLE

NAN = np.nan
on = datetime.fromisoformat


def read(text, keep=Keep.FIRST):
    return read_points_table(text.encode(), "report.csv", keep)


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("keep", "rows"), [("first", [3, 5]), ("last", [5, 6]), ("best", [2, 5]), ("all", [2, 3, 5, 6])]
)
def test_moodles_attempts_are_picked_by_date_and_not_by_row(keep, rows):
    assert read(MOODLE, keep).row_numbers == rows


def test_all_that_moodles_report_holds_is_accounted_for():
    table = read(MOODLE)
    assert table.notes == [
        "1 unfinished attempt is left out.",
        "1 student made no attempt.",
        "1 footer row is left out: “Overall average” (row 8).",
        "2 repeat attempts are left out.",
    ]
    assert (table.points.tolist(), table.marks.blank.tolist()) == ([[1, 0], [0, 0.5]], [[False, True], [False, False]])
    assert (table.aliases[0], table.maxima()) == (["007", "ann@school.example", "Ann Lee"], [1, 2])
    assert table.times[1].started == on("2021-03-13 00:05")


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (
            "Nazwisko;Imię;Numer ID;E-mail;Stan;Rozpoczęto;Ukończono;Czas;Ocena/3,00;Pyt. 1 /1,00;Pyt. 2 /2,00",
            [("March", "marca"), ("April", "kwietnia"), ("Overall average", "Średnia ogólna")],
        ),
        (
            "姓;名;IDナンバー;メールアドレス;状態;開始日時;受験完了;所要時間;評点/3,00;問題 1 /1,00;問題 2 /2,00",
            [("Finished", "終了"), ("Overall average", "全平均")],
        ),
    ],
)
def test_moodles_report_is_read_in_any_language(header, words):
    body = changed(MOODLE.partition("\n")[2], (",", ";"), (".00", ",00"), (".50", ",50"), *words)
    table, english = read(f"{header}\n{body}"), read(MOODLE)
    assert (table.aliases, table.times) == (english.aliases, english.times)
    assert_array_equal(table.points, english.points)


def test_moodles_report_may_name_students_and_no_more():
    rows = [line.split(",") for line in MOODLE.splitlines()]
    table = read("\n".join(",".join(row[:2] + row[4:]) for row in rows))
    assert table.students == ["Ann Lee", "Bo Roy"]
    assert "only names" in " ".join(table.notes)


def test_moodles_penalties_unmarked_essays_and_worthless_questions():
    table = read(changed(MOODLE, ("0.50,0.00,0.50", "Not yet graded,-0.25,Requires grading")))
    assert_array_equal(table.points[1], [0, NAN])
    assert table.marks.unmarked.tolist() == [[False, False], [False, True]]
    assert "1 mark below zero counts as 0." in table.notes
    assert read(changed(MOODLE, ("Q. 1 /1.00", "Q. 1 /0.00"))).questions == ["Q. 2"]


@pytest.mark.parametrize(
    "cell",
    [
        *("13 March 2021  1:05 PM", "March 13, 2021, 1:05 p.m.", "Saturday, 13 Mar 2021, 13:05", "13-Mar-21 13:05"),
        *("13. März 2021  13:05", "13 de marzo de 2021  13:05", "13 mars 2021  13h05", "13 марта 2021  13:05"),
        *("13. maaliskuuta 2021  13.05", "2021年 03月 13日 13:05", "2021년 3월 13일  오후 1:05", "2021-03-13T13:05:00"),
        *("13/03/2021 13:05", "3/13/21 1:05 PM", "13.03.2021 13:05"),
    ],
)
def test_a_date_is_read_in_its_usual_spellings(cell):
    assert read_dates([cell]) == [[on("2021-03-13 13:05")]]


def test_one_date_shows_how_the_others_are_meant():
    assert len(read_dates(["01/02/2021"])) == 2
    assert read_dates(["01/02/2021", "01/13/2021"]) == [[on("2021-01-02"), on("2021-01-13")]]
    assert read_dates(["2021-03-13 14:05:00 +0100"]) == [[datetime(2021, 3, 13, 13, 5, tzinfo=UTC)]]
    assert read_dates(["13/01/2021", "01/13/2021"]) == read_dates(["soon"]) == []


def test_dates_that_could_put_attempts_in_either_order_are_refused():
    text = changed(MOODLE, ("13 March 2021", "03/03/2021"), ("2 March 2021", "02/03/2021"))
    with pytest.raises(TableError, match=r"row 3: The date .* can be read in two ways"):
        read(changed(text, ("1 April 2021", "01/04/2021")))
    harmless = read(changed(text, ("1 April 2021", "04/04/2021")))
    assert (harmless.row_numbers, harmless.times[0].started) == ([3, 5], None)


def test_a_plain_table_with_maxima_in_its_headings_still_refuses_a_duplicate():
    with pytest.raises(TableError, match="Duplicate student"):
        read("Surname,First name,Total/3,Q1 /1.00,Q2 /2.00\nLee,Ann,3,1,2\nLee,Ann,1,1,0")


@pytest.mark.parametrize(
    "lead",
    [None, "Name,Kennung,SIS-Kennung,Abschnitt,Nr,SIS-Nr,abgegeben,Versuch", "名前,識別,SIS,組,組ID,組SIS,提出,試行"],
)
def test_canvas_tells_blank_from_not_asked_and_lists_the_newest_first(lead):
    table = read(CANVAS if lead is None else lead + CANVAS[CANVAS.index(",72:") :])
    assert (table.students, table.row_numbers) == (["Bo Roy", "Ann Lee"], [3, 4])
    assert table.aliases[0] == ["Bo Roy"]
    assert [column.text for column in table.columns] == ["Stem number 2?", "Stem number 1?"]
    assert_array_equal(table.points, [[NAN, 0], [0, 1]])
    assert table.marks.blank.tolist() == [[False, False], [True, False]]
    assert table.marks.responses.tolist() == [[None, "second 1"], [None, "first 1"]]
    assert "“70: Read this first.”" in table.notes[0]


def test_a_row_of_totals_under_canvass_report_is_no_student():
    table = read(CANVAS + "Total,,,,,,,4,,2.0,,0.0,,2.0,3,2,4.0\n")
    assert (len(table.students), table.notes[1]) == (2, "Left out, as not students: “Total” (row 5).")


def test_canvas_tells_namesakes_apart_by_its_own_id():
    table = read(changed(CANVAS, ("Bo Roy", "Ann Lee"), ("S7", "")), Keep.ALL)
    assert table.students == ["Ann Lee (501)", "Ann Lee (17)", "Ann Lee (501)"]
    assert [when.order for when in table.times] == [1, 0, 0]


@pytest.mark.parametrize(
    "text",
    [
        LETTERS.lower(),
        changed(LETTERS, ("Key,,A,C,B,\n", "")) + "Answer key,,A,C,B,\n",
        changed(LETTERS, (",A", ",1"), (",B,", ",2,"), (",B,", ",2,"), (",C", ",3")),
    ],
)
def test_letters_are_marked_by_the_key_row_however_it_is_written(text):
    table = read(text)
    assert table.points.tolist() == [[1, 1, 0], [0, 0, 1], [1, 0, 1]]
    assert [(column.key.letters, column.key.options) for column in table.columns] == [
        ("A", "AB"),
        ("C", "ABC"),
        ("B", "AB"),
    ]


def test_a_student_called_key_is_not_a_key_row():
    assert read("Surname,First name,Q1,Q2\nKey,Ann,1,2\nRoy,Bo,1,0").students == ["Ann Key", "Bo Roy"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (changed(LETTERS, ("Key,,A,C,B,\n", "")), "row 1: The cells hold letters. Add a row called “Key”"),
        (changed(LETTERS, ("Key,,A,C,", "Key,,A,,")), "row 2: The key row gives no letter for “Q2”"),
        (LETTERS + "Key,,B,B,B,", "row 6: Row 2 already gives a key"),
        (LETTERS + "Di,8B,A,maybe,B,1", "row 6: “Di” has “maybe” for “Q2”"),
        (LETTERS + "ann,8B,A,A,B,1", "row 6: Duplicate student"),
        (changed(MOODLE, ("0.00,0.50", "0.00,half")), "row 5: .* “half” is not a number"),
        ("\n".join(line.rsplit(",", 2)[0] for line in MOODLE.splitlines()), "only totals"),
        ("\n".join(MOODLE.splitlines()[0:4:3]), "No attempt in this report is finished"),
        (changed(CANVAS, ("?,2.0", "?,two")), "row 1: The column after “72: Stem number 2\\?” must be headed"),
        ("section,section_id,submitted,7: Why?,1.0,score\n8A,3,2021-03-02 10:00:00 UTC,So,1.0,1.0", "anonymous"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_faulty_report_is_refused_with_row_and_cause(text, message):
    with pytest.raises(TableError, match=message):
        read(text)


def mutated(text, chance):
    rows = [line.split(",") for line in text.splitlines()]
    cells = [cell for row in rows for cell in row] + [
        "",
        "-",
        "Key",
        "T",
        "1e+999",
        "-1",
        "²",
        "9" * 30,
        "31/02/2021 25:61",
    ]
    for _ in range(chance.randint(1, 4)):
        row, change = chance.choice(rows), chance.randrange(6)
        at = chance.randrange(len(row))
        if change == 0:
            rows = [each[:at] + each[at + 1 :] or [""] for each in rows]
        elif change == 1:
            rows.insert(chance.randrange(len(rows)), list(row))
        elif change == 2:
            rows = [each for each in rows if each is not row] or rows
        elif change == 3:
            row[at] = row[at][: chance.randint(0, len(row[at]))] + chance.choice('0A:/." ')
        else:
            row[at] = chance.choice(cells)
    whole = "\n".join(map(",".join, rows))
    return whole[: chance.randrange(len(whole) + 1)] if chance.random() < 0.1 else whole


@pytest.mark.parametrize("text", [MOODLE, CANVAS, LETTERS], ids=["moodle", "canvas", "letters"])
def test_no_mutation_of_a_report_crashes_its_reader(text):
    chance, outcomes = random.Random(0), set()
    for _ in range(300):
        try:
            table = read(mutated(text, chance), chance.choice(list(Keep)))
        except TableError as error:
            assert str(error).startswith("report.csv")
            outcomes.add("refused")
        else:
            assert table.points.shape == (len(table.students), len(set(table.questions)))
            assert not ((table.points < 0) | (table.points > np.array(table.maxima()) + 0.01)).any()
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
