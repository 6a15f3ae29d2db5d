import pytest

from eduadapt.courses.rosters.reading import read_roster
from eduadapt.tables import TableError, read_table


def read(text):
    return read_roster(read_table(text.encode(), "list.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "Name\nAna Novak\nBo Li\n",
        "Ana Novak\nBo Li\n",
        "Class 8A\n\nSTUDENT NAME\n Ana  Novak \n\nBo Li",
        "Surname;First name;Age\nNovak;Ana;13\nLi;Bo;12\n",
        "Name,Vorname\nNovak,Ana\nLi,Bo\n",
        "Name,Surname\nAna,Novak\nBo,Li\n",
        "Full name,First name\nAna Novak,Ana\nBo Li,Bo\n",
        "Name,First name,Last name\nAna Novak,Ana,Novak\nBo Li,Bo,Li\n",
        "Student,ID,Lab\n,,Manual Posting\nPoints Possible,,10\nAna Novak,1,3\nBo Li,2,4\n",
        "role,givenName,familyName\nteacher,Cy,Ash\nstudent,Ana,Novak\nstudent,Bo,Li\n",
        "Student,Name\n1001,Ana Novak\n1002,Bo Li\n",
        "1. Ana Novak\n2) Bo Li\n",
        "Name\n• Ana Novak\n- Bo Li\n",
        "Class 8A\nName,Group\nAna Novak,8A\nClass 8B\nName,Group\nBo Li,8B\n",
    ],
)
def test_lists_as_people_keep_them_give_the_same_names(text):
    assert [each.name for each in read(text).students] == ["Ana Novak", "Bo Li"]


def test_a_first_name_inside_the_surname_is_still_a_first_name():
    assert read("Name,First name\nJohnson,John\n").students[0].name == "John Johnson"


def test_a_student_column_beside_the_names_holds_numbers():
    assert read("Student,Name\n1001,Ana Novak\n").students[0].number == "1001"


def test_other_columns_are_not_kept():
    roster = read("Name,Student no.,E-mail,Login,Class,Password\nAna Novak,007,A@example.org,ANovak,8a,hunter2\n")
    assert list(vars(roster.students[0]).values()) == [2, "Ana Novak", "007", "anovak", "a@example.org", "8a"]
    assert b"hunter2" not in roster.as_bytes()


def test_every_bad_row_is_named_with_its_cause():
    text = """Name,ID,Email,Username
Ana Novak,1,,ana
,2,,
Bo Li,01,,
Cy Ash,4,not an address,
Di Fox,5,,ANA
Ed Gray,1.2E+11,,
Flo Hart,7,,flo hart
Ana Novak,,,
"""
    with pytest.raises(TableError) as error:
        read(text)
    causes = ["name is missing", "Row 2 has the student number", "not an e-mail", "Row 2 has the username"]
    causes += ["rounded", "may hold only", "is in row 2 too"]
    for row, (problem, cause) in enumerate(zip(error.value.problems, causes, strict=True), start=3):
        assert problem.startswith(f"list.csv, row {row}: ")
        assert cause in problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Class 8A\nAna Novak\nBo Li\n", "heading or a student"),
        ("Ana Novak,8A\nBo Li,8B\n", "No column is headed"),
        ("Name,Group\n", "no students"),
        ("Ana Novak\nBo Li\nAna Novak\n", "is in row 1 too"),
    ],
)
def test_an_unclear_list_is_not_guessed_at(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)


def test_a_repeated_row_is_taken_once_and_siblings_may_share_an_address():
    roster = read("Name,Email\nAna Novak,home@example.org\nBo Novak,home@example.org\nAna Novak,home@example.org\n")
    assert (len(roster.students), roster.left_out) == (2, ["list.csv, row 4: Repeats row 2."])


@pytest.mark.parametrize(
    ("path", "first"),
    [
        ("rosters/oneroster-users.csv", ("Given002 Family002", "", "user002")),
        ("results/canvas-gradebook.csv", ("Given001 Family001", "900001", "s001")),
        ("results/gradescope-gradebook.csv", ("Given001 Family001", "900001", "")),
        ("results/moodle-grades.csv", ("Given001 Family001", "", "")),
    ],
)
def test_other_systems_exports_serve_as_rosters(shared, path, first):
    student = read_roster(read_table((shared / "formats" / path).read_bytes(), path)).students[0]
    assert (student.name, student.number, student.username) == first


@pytest.mark.parametrize("spelling", ["1001.0", "1001,00", "1 001", "1,001", "1.001", "１００１", "'001001"])
def test_a_number_is_the_same_however_a_spreadsheet_formats_it(spelling):
    with pytest.raises(TableError, match="Row 2 has the student number"):
        read(f"Name;ID\nAna Novak;1001\nBo Li;{spelling}\n")


def test_a_number_loses_empty_decimals_but_keeps_its_own_punctuation():
    roster = read("Name;ID\nAna Novak;1001.0\nBo Li;12.345.678\nCy Ash;8.1\nDi Fox;81\n")
    assert [each.number for each in roster.students] == ["1001", "12.345.678", "8.1", "81"]


def test_na_is_a_surname_but_not_a_number():
    [student] = read("First name,Surname,ID\nMin,NA,NA\n").students
    assert (student.name, student.number) == ("Min NA", "")


def test_a_curly_apostrophe_does_not_make_another_person():
    with pytest.raises(TableError, match="is in row 2 too"):
        read("Name\nAna O'Neil\nAna O’Neil\n")
