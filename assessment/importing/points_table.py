"""A table of student by question, as a teacher uploads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from assessment.importing.cells import Content, read_cell, read_cells
from assessment.importing.columns import Columns, sort_columns
from assessment.importing.headings import loose_question_key, question_key
from assessment.importing.rows import sort_rows
from assessment.importing.students import (
    Student,
    distinct_labels,
    duplicate_problems,
    find_student_columns,
    names_students,
)
from eduadapt.tables import PROBLEMS_LISTED, Table, TableError, listed, problem, quoted, read_table

# Thirds of a point are rounded to two places in most exports.
ROUNDING = 0.005


@dataclass(frozen=True, eq=False)
class PointsTable:
    filename: str
    students: list[str]  # each one different
    aliases: list[list[str]]  # for each student: number, username, e-mail address and names, in that order
    questions: list[str]
    points: NDArray[np.float64]  # students × questions; NaN where the question was not asked
    blank: NDArray[np.bool_]  # students × questions; asked but left blank, for 0 points
    row_numbers: list[int]
    stated_maxima: dict[str, float]
    notes: list[str]  # sentences that name everything left out
    header_number: int = 1

    def maxima(self) -> list[float]:
        """Each question's stated maximum, or else its highest score and at least 1."""
        highest = np.fmax.reduce(self.points, axis=0, initial=1.0)
        return [self.stated_maxima.get(name, float(top)) for name, top in zip(self.questions, highest, strict=True)]

    def columns_for(self, questions: Sequence[str]) -> NDArray[np.float64]:
        """The points under these questions, NaN for one that the file lacks. Any other column is refused."""
        points = np.full((len(self.students), len(questions)), np.nan)
        points[:, self._places_among(questions)] = self.points
        return points

    def blanks_for(self, questions: Sequence[str]) -> NDArray[np.bool_]:
        """`blank`, ordered as `columns_for` orders the points."""
        blank = np.zeros((len(self.students), len(questions)), dtype=bool)
        blank[:, self._places_among(questions)] = self.blank
        return blank

    def check_maxima(self, maxima: Mapping[str, float]) -> None:
        """Refuse points above a question's maximum. A question that `maxima` lacks is not checked."""
        amounts = list(maxima.values())
        limits = np.array([np.inf if at is None else float(amounts[at]) for at in _match(self.questions, list(maxima))])
        cause = _("%(student)s has %(points)g for %(question)s, above its maximum of %(maximum)g.")
        problems = [
            problem(
                self.filename,
                cause
                % {
                    "student": quoted(self.students[row]),
                    "points": self.points[row, column],
                    "question": quoted(self.questions[column]),
                    "maximum": limits[column],
                },
                row=self.row_numbers[row],
            )
            for row, column in np.argwhere(self.points > limits + ROUNDING)[:PROBLEMS_LISTED]
        ]
        if problems:
            raise TableError(problems)

    def _places_among(self, questions: Sequence[str]) -> list[int]:
        places = _match(self.questions, questions)
        cause = _("Column %(column)s is not a question of this quiz. Rename the column, or delete it.")
        problems = [
            problem(self.filename, cause % {"column": quoted(name)}, row=self.header_number)
            for name, place in zip(self.questions, places, strict=True)
            if place is None
        ]
        if problems:
            raise TableError(problems)
        return [place for place in places if place is not None]


def read_points_table(content: bytes, filename: str) -> PointsTable:
    """Read the points that each student earned on each question. Raises `TableError`."""
    table = read_table(content, filename, is_wanted=names_students)
    if not table.rows:
        raise TableError([table.problem(_("There are no students under the header."), row=table.header_number)])
    identifiers = find_student_columns(table)
    rows = sort_rows(table, identifiers)
    cells = read_cells(table, [student.row for student in rows.students])
    columns = sort_columns(table, identifiers, rows, cells)

    contents, points = cells.contents[:, columns.places], cells.points[:, columns.places]
    took_part = np.asarray((contents >= Content.BLANK).any(axis=1))
    blank = contents == Content.BLANK
    if columns.dash_is_blank:
        blank |= contents == Content.DASH
        points[blank] = 0.0
    students = list(compress(rows.students, took_part))
    if not students:
        raise TableError([table.problem(_("No student has any points."))])
    problems = [*duplicate_problems(table, students), *_cell_problems(table, rows.students, columns, contents)]
    if problems:
        raise TableError(problems)

    notes = [*columns.notes, *rows.notes]
    if table.unread_sheets:
        note = _("Sheets left out, with no column of students: %(sheets)s.")
        notes.append(note % {"sheets": listed([quoted(name) for name in table.unread_sheets])})
    if absent := [student.described() for student in compress(rows.students, ~took_part)]:
        notes.append(_("Left out, with no points at all: %(students)s.") % {"students": listed(absent)})
    no_result = np.isin(contents, (Content.NO_RESULT, Content.DASH)) & ~blank
    if words := {students[row].row.cells[columns.places[at]] for row, at in np.argwhere(no_result[took_part])}:
        note = _("Cells that say %(words)s count as not asked, rather than as 0 points.")
        notes.append(note % {"words": listed([quoted(word) for word in sorted(words)])})

    result = PointsTable(
        filename=filename,
        students=distinct_labels(students),
        aliases=[student.aliases for student in students],
        questions=columns.questions,
        points=points[took_part],
        blank=blank[took_part],
        row_numbers=[student.row.number for student in students],
        stated_maxima=columns.maxima,
        notes=notes,
        header_number=table.header_number,
    )
    result.check_maxima(result.stated_maxima)
    return result


def _cell_problems(table: Table, students: list[Student], columns: Columns, contents: NDArray[np.int8]) -> list[str]:
    problems = []
    for row, at in np.argwhere(contents > Content.POINTS)[:PROBLEMS_LISTED]:
        student = students[row]
        details = {
            "student": quoted(student.label),
            "question": quoted(columns.questions[at]),
            "cause": read_cell(table, student.row.cells[columns.places[at]])[2],
        }
        cause = _("The points of %(student)s for %(question)s cannot be read. %(cause)s") % details
        problems.append(table.problem(cause, row=student.row.number))
    return problems


def _match(columns: Sequence[str], questions: Sequence[str]) -> list[int | None]:
    """Each column's place among the questions. The closest spelling wins, and no question is matched twice."""
    places: list[int | None] = [None] * len(columns)
    for spelling in (str, question_key, loose_question_key):
        taken = set(places)
        free: dict[str, list[int]] = {}
        for place, name in enumerate(questions):
            if place not in taken:
                free.setdefault(spelling(name), []).append(place)
        for column, name in enumerate(columns):
            if places[column] is None and len(free.get(spelling(name), [])) == 1:
                places[column] = free.pop(spelling(name))[0]
    return places
