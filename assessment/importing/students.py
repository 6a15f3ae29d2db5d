"""Who each row of a results table is about."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from assessment.importing.headings import IDENTIFIERS, LAST_REPORT_HEADING, Identifier, is_about_something_else
from eduadapt.tables import Row, Table, TableError, heading_key
from eduadapt.tables.errors import quoted
from eduadapt.tables.numbers import readings

# A column of distinct whole numbers from here up holds student numbers, not points.
LOWEST_STUDENT_NUMBER = 101


@dataclass(frozen=True)
class Student:
    row: Row
    codes: dict[int, str]  # by column: the number, username and e-mail address, which no two students share
    names: list[str]
    label: str

    @property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys([*self.codes.values(), *self.names]))


def find_student_columns(table: Table) -> dict[int, Identifier]:
    """The columns that identify students, the most telling first."""
    searched = table.header[: table.find_column(LAST_REPORT_HEADING)]
    found = {column: kind for column, name in enumerate(searched) if (kind := IDENTIFIERS.get(heading_key(name)))}
    if found:
        return dict(sorted(found.items(), key=lambda item: item[1]))
    first = next((column for column, name in enumerate(table.header) if not is_about_something_else(name)), 0)
    if _could_name_students([row.cells[first] for row in table.rows if row.cells[first]]):
        return {first: Identifier.STUDENT}
    cause = _("No column says who the students are. Add one headed “Student”, with a name or number in each row.")
    raise TableError([table.problem(cause, row=table.header_number)])


def identify(row: Row, columns: dict[int, Identifier]) -> Student:
    filled = {column: kind for column, kind in columns.items() if row.cells[column]}
    codes = {column: row.cells[column] for column, kind in filled.items() if kind < Identifier.STUDENT}
    cells = {kind: row.cells[column] for column, kind in reversed(filled.items())}
    if Identifier.FIRST_NAME in cells and Identifier.LAST_NAME not in cells and Identifier.NAME in cells:
        # Beside "First name", "Name" is the surname, unless it already holds both.
        if cells[Identifier.FIRST_NAME] not in cells[Identifier.NAME].replace(",", " ").split():
            cells[Identifier.LAST_NAME] = cells.pop(Identifier.NAME)
        else:
            del cells[Identifier.FIRST_NAME]
    joined = " ".join(cells[kind] for kind in (Identifier.FIRST_NAME, Identifier.LAST_NAME) if kind in cells)
    names = [name for name in (cells.get(Identifier.STUDENT), cells.get(Identifier.NAME), joined) if name]
    label = cells.get(Identifier.STUDENT) or next(iter([*codes.values(), *names]), "")
    return Student(row, codes, names, label)


def distinct_labels(table: Table, students: list[Student]) -> tuple[list[str], list[str]]:
    """A different label for each student, and the problems of rows that name nobody, or somebody again."""
    rows_by_code: dict[tuple[int, str], Student] = {}
    namesakes: dict[tuple[str, ...], list[Student]] = {}
    problems = []
    for student in students:
        if not student.label:
            problems.append(table.problem(_("This row has points but no student."), row=student.row.number))
            continue
        earlier = [rows_by_code.setdefault((column, _folded(code)), student) for column, code in student.codes.items()]
        if student.names:
            same = namesakes.setdefault(tuple(map(_folded, student.names)), [])
            same.append(student)
            if not (student.codes and same[0].codes):
                earlier.append(same[0])
        if first := next((other for other in earlier if other is not student), None):
            cause = _("Student %(student)s is already in row %(row)d. Keep one row for each student.")
            details = {"student": quoted(student.label), "row": first.row.number}
            problems.append(table.problem(cause % details, row=student.row.number))
    uses = Counter(_folded(student.label) for student in students)
    labels = (
        [
            student.label
            if uses[_folded(student.label)] == 1
            else next(iter(student.codes.values()), " ".join(student.names))
            for student in students
            if student.label
        ]
        if not problems
        else []
    )
    return labels, problems


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _could_name_students(cells: list[str]) -> bool:
    numbers = [value for cell in cells for value in list(readings(cell).values())[:1]]
    if 2 * len(numbers) < len(cells):
        return 2 * len(set(cells)) > len(cells)
    return bool(numbers) and all(number.is_integer() and number >= LOWEST_STUDENT_NUMBER for number in numbers)
