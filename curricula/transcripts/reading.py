"""From a table's rows to each student's lines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from django.utils.translation import gettext as _

from assessment.importing.students import Student, distinct_labels, find_student_columns, identify
from curricula.estimates import Entry, Outcome, Status, Transcript
from curricula.transcripts.grades import Mark, read_mark
from curricula.transcripts.terms import Kind, Term, read_term
from eduadapt import limits
from eduadapt.tables import PROBLEMS_LISTED, Row, Table, TableError, heading_key, quoted
from eduadapt.tables.errors import refusal

HEADINGS = {
    "term": ("term", "semester", "term code", "term name", "quarter", "trimester", "period"),
    "course": ("course code", "subject code", "module code", "course id", "course", "subject", "module", "code"),
    "credits": ("credits", "credit", "credit hours", "units", "hours", "ects"),
    "points": ("points", "grade points", "grade point"),
    "grade": ("grade", "letter grade", "final grade", "mark"),
    "field": ("field",),
    "status": ("graduated", "student status"),
    "year": ("year", "academic year"),
}
STATUSES = {
    word: status
    for status, words in {
        Status.GRADUATED: "graduated graduate yes y true 1",
        Status.LEFT: "left withdrawn withdrew droppedout no n false 0",
        Status.STUDYING: "studying enrolled current active",
    }.items()
    for word in words.split()
}
MOST_CREDITS = 1000


class Line(NamedTuple):
    row: int
    term: Term | None  # None for transfer credit that has none
    subject: str  # as `subject_key` gives it
    credits: float
    grade: str  # as written, or empty
    mark: Mark


@dataclass
class StudentLines:
    student: Student
    label: str = ""
    status: Status | None = None  # if the file says
    lines: list[Line] = field(default_factory=list)

    def transcript(self) -> Transcript:
        """Terms that are not plain numbers are counted from the student's first. Transfer credit is in term 0."""
        studied = sorted({line.term for line in self.lines if line.term and line.mark.outcome != Outcome.TRANSFERRED})
        numbers: dict[Term | None, int] = {
            term: term.place if term.kind == Kind.OWN else count for count, term in enumerate(studied, start=1)
        }
        entries = [
            Entry(numbers[term] if mark.outcome != Outcome.TRANSFERRED else 0, subject, credits, *mark)
            for _row, term, subject, credits, _grade, mark in self.lines
        ]
        return Transcript(entries, Status.GRADUATED if self.status is None else self.status)


@dataclass(frozen=True)
class TranscriptFile:
    students: list[StudentLines]  # in the file's order
    fields: dict[str, str]  # by subject, where the file gives them


def subject_key(code: str) -> str:
    """The same for "math 101" and "MATH101"."""
    return "".join(code.upper().split())


def read_transcripts(table: Table, grades: Mapping[str, Mark]) -> TranscriptFile:
    """`grades` is by `grade_key`; numbers, and marks such as P, W and TR, are known without it. Raises `TableError`."""
    reader, student_of = _LineReader(table, grades), _student_finder(table)
    students: dict[tuple[str, ...], StudentLines] = {}
    fields, problems = {}, []
    for row in table.rows:
        try:
            line, status, subject_field = reader.read(row)
            identity, student = student_of(row)
            if (found := students.get(identity)) is None:
                found = students[identity] = StudentLines(student)
            found.lines.append(line)
            if len(found.lines) == limits.MAX_TRANSCRIPT_ROWS + 1:
                raise ValueError(_("This student has more than %(most)d rows.") % {"most": limits.MAX_TRANSCRIPT_ROWS})
            # A status on every row may be the one that held then.
            if status is not None and found.status != Status.GRADUATED:
                found.status = status
            if subject_field:
                fields[line.subject] = subject_field
        except ValueError as error:
            problems.append(table.problem(str(error), row=row.number))
            if len(problems) == PROBLEMS_LISTED:
                break
    if problems:
        raise TableError(problems)
    listed = list(students.values())
    for each, label in zip(listed, distinct_labels([each.student for each in listed]), strict=True):
        each.label = label
    _refuse_weighted_points(table, listed)
    return TranscriptFile(listed, fields)


class _LineReader:
    """A large file holds few different cells, so each is read once."""

    def __init__(self, table: Table, grades: Mapping[str, Mark]) -> None:
        self.table, self.first_term = table, dict[Kind, str]()
        self.cells = itemgetter(*_columns(table))
        self.term, self.subject, self.credits = cache(self._term), cache(subject_key), cache(self._credits)
        self.status, self.field = cache(_status), cache(heading_key)
        self.mark = cache(lambda grade, points: read_mark(table, grades, grade, points))

    def read(self, row: Row) -> tuple[Line, Status | None, str]:
        term, course, credits, points, grade, subject_field, status, year = self.cells([*row.cells, ""])
        if not course:
            raise ValueError(_("This row names no course."))
        mark = self.mark(grade, points)
        when = None if mark.outcome == Outcome.TRANSFERRED else self.term(term, year)
        weight = 0 if not credits and mark.outcome == Outcome.UNGRADED else self.credits(credits)
        line = Line(row.number, when, self.subject(course), weight, grade, mark)
        return line, self.status(status), self.field(subject_field)

    def _term(self, cell: str, year: str) -> Term:
        if not cell:
            raise ValueError(_("This row has no term."))
        try:
            term = read_term(f"{year.removesuffix('.0')} {cell.removesuffix('.0')}" if year else cell)
        except ValueError:
            term = read_term(cell)
        first = next(iter(self.first_term.values()), cell)
        if self.first_term and term.kind not in self.first_term:
            cause = _("The terms %(one)s and %(other)s cannot be put in order. Write all terms in one way.")
            raise ValueError(cause % {"one": quoted(first), "other": quoted(cell)})
        self.first_term[term.kind] = first
        return term

    def _credits(self, cell: str) -> float:
        if not cell:
            raise ValueError(_("This row has no credits."))
        if not 0 <= (credits := self.table.parse_number(cell)) <= MOST_CREDITS:
            cause = _("Credits run from 0 to %(most)d, so they cannot be %(cell)s.")
            raise ValueError(cause % {"most": MOST_CREDITS, "cell": quoted(cell)})
        return credits


def _columns(table: Table) -> list[int]:
    """In the order of HEADINGS, with -1 for one that is missing."""
    columns = {role: table.find_column(*names) for role, names in HEADINGS.items()}
    keys = list(map(heading_key, table.header))
    for role, column in columns.items():
        if column is None and (
            role in ("term", "course", "credits") or (role == "grade" and columns["points"] is None)
        ):
            cause = _("There is no column headed %(heading)s.") % {"heading": quoted(role)}
            if role == "grade":
                cause = _("There is no column headed “points” or “grade”.")
            raise refusal(table.filename, cause, row=table.header_number)
        if column is not None and keys.count(keys[column]) > 1:
            cause = _("Two columns are headed %(heading)s. Rename or delete one.")
            raise refusal(table.filename, cause % {"heading": quoted(table.header[column])}, row=table.header_number)
    if not table.rows:
        raise refusal(table.filename, _("There are no students under the header."), row=table.header_number)
    return [-1 if column is None else column for column in columns.values()]


def _student_finder(table: Table) -> Callable[[Row], tuple[tuple[str, ...], Student]]:
    columns = find_student_columns(table)
    # A database's export may number its rows under "id".
    if (ids := table.find_column("id")) is not None and len(columns) > 1:
        if len({row.cells[ids] for row in table.rows}) == len(table.rows):
            columns.pop(ids, None)
    cells, seen = itemgetter(*columns), dict[object, tuple[tuple[str, ...], Student]]()

    def student_of(row: Row) -> tuple[tuple[str, ...], Student]:
        if (key := cells(row.cells)) not in seen:
            if not (student := identify(row, columns)).label:
                raise ValueError(_("This row names no student."))
            seen[key] = student.identity, student
        return seen[key]

    return student_of


def _status(cell: str) -> Status | None:
    if cell and (key := heading_key(cell.removesuffix(".0"))) not in STATUSES:
        raise ValueError(_("Write graduated, left or studying, not %(cell)s.") % {"cell": quoted(cell)})
    return STATUSES[key] if cell else None


def _refuse_weighted_points(table: Table, students: list[StudentLines]) -> None:
    """Registrars also export "points" that are the grade's points times the credits."""
    seen = {(grade, credits, mark.points) for each in students for *_start, credits, grade, mark in each.lines}
    seen = {each for each in seen if all(each)}
    grades = {grade for grade, _credits, _points in seen}
    per_credit = {(grade, round((points or 0) / credits, 1)) for grade, credits, points in seen}
    if len(per_credit) == len(grades) < len({(grade, points) for grade, _credits, points in seen}):
        cause = _("The points are multiplied by the credits. Delete their column, so that the grades are used.")
        raise refusal(table.filename, cause, row=table.header_number)
