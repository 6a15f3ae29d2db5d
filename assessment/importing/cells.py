"""What a results table's cells say: points, a blank answer, no result, or something that is none of these."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from eduadapt.tables import PROBLEMS_LISTED, AmbiguousNumberError, Row, Table, TableError, quoted


class Content(IntEnum):
    EMPTY = 0
    NOT_ASKED = 1
    NO_RESULT = 2  # "absent" and the like, read as not asked
    DASH = 3  # no result, except in Moodle's reports, where it is a blank answer
    UNMARKED = 4
    BLANK = 5
    POINTS = 6
    NEGATIVE = 7
    BAD_NUMBER = 8
    TEXT = 9


WORDS = {
    "": Content.EMPTY,
    "not asked": Content.NOT_ASKED,
    "skipped": Content.NOT_ASKED,
    "blank": Content.BLANK,
    **dict.fromkeys(("awaiting marks", "requires grading"), Content.UNMARKED),
    **dict.fromkeys(("-", "–", "—"), Content.DASH),
    **dict.fromkeys(("na", "n/a", "nan", "null", "absent", "abs", "ex", "excused"), Content.NO_RESULT),
}


@dataclass(frozen=True)
class Cells:
    """Both arrays are rows × columns."""

    contents: NDArray[np.int8]
    points: NDArray[np.float64]  # NaN where the cell gives none


def read_cells(table: Table, rows: list[Row], places: list[int] | None = None) -> Cells:
    """Read these columns, or all."""
    places = list(range(len(table.header))) if places is None else places
    # A million cells hold a handful of different texts, so each text is read once.
    codes: dict[str, int] = {}
    cells = (codes.setdefault(row.cells[at], len(codes)) for row in rows for at in places)
    coded = np.fromiter(cells, dtype=np.int32).reshape(len(rows), len(places))
    readings = [read_cell(table, cell) for cell in codes]
    return Cells(
        contents=np.array([content for content, _points, _cause in readings], dtype=np.int8)[coded],
        points=np.array([points for _content, points, _cause in readings], dtype=np.float64)[coded],
    )


def read_cell(table: Table, cell: str) -> tuple[Content, float, str]:
    """What a cell holds, its points, and why it cannot stand in a question's column."""
    word = WORDS.get(" ".join(cell.casefold().split()))
    if word is not None:
        return word, 0.0 if word == Content.BLANK else np.nan, ""
    try:
        points = table.parse_number(cell)
    except AmbiguousNumberError as error:
        return Content.BAD_NUMBER, np.nan, str(error)
    except ValueError as error:
        return Content.TEXT, np.nan, str(error)
    if points < 0:
        return (
            Content.NEGATIVE,
            np.nan,
            _("%(cell)s is below zero. Points cannot be negative.") % {"cell": quoted(cell)},
        )
    return Content.POINTS, abs(points), ""


def refuse_unreadable(
    table: Table, students: list[tuple[str, Row]], questions: dict[int, str], unreadable: NDArray[np.bool_]
) -> None:
    """`unreadable` is students × questions, and `questions` has each one's name by its place in the table."""
    problems, places = [], list(questions)
    for student, at in np.argwhere(unreadable)[:PROBLEMS_LISTED]:
        (label, row), place = students[student], places[at]
        details = {
            "student": quoted(label),
            "question": quoted(questions[place]),
            "cause": read_cell(table, row.cells[place])[2],
        }
        cause = _("The points of %(student)s for %(question)s cannot be read. %(cause)s") % details
        problems.append(table.problem(cause, row=row.number))
    if problems:
        raise TableError(problems)
