"""What a results table's cells say: points, a blank answer, no result, or something that is none of these."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from eduadapt.tables import AmbiguousNumberError, Row, Table, quoted


class Content(IntEnum):
    EMPTY = 0
    NOT_ASKED = 1
    NO_RESULT = 2  # "absent" and the like, read as not asked
    DASH = 3  # no result, except in Moodle's reports, where it is a blank answer
    BLANK = 4
    POINTS = 5
    BAD_NUMBER = 6
    TEXT = 7


WORDS = {
    "": Content.EMPTY,
    "not asked": Content.NOT_ASKED,
    "blank": Content.BLANK,
    **dict.fromkeys(("-", "–", "—"), Content.DASH),
    **dict.fromkeys(("na", "n/a", "nan", "null", "absent", "abs", "ex", "excused"), Content.NO_RESULT),
}


@dataclass(frozen=True)
class Cells:
    """Both arrays are rows × every column of the table."""

    contents: NDArray[np.int8]
    points: NDArray[np.float64]  # NaN where the cell gives none


def read_cells(table: Table, rows: list[Row]) -> Cells:
    # A million cells hold a handful of different texts, so each text is read once.
    codes: dict[str, int] = {}
    coded = np.fromiter((codes.setdefault(cell, len(codes)) for row in rows for cell in row.cells), dtype=np.int32)
    coded = coded.reshape(len(rows), len(table.header))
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
            Content.BAD_NUMBER,
            np.nan,
            _("%(cell)s is below zero. Points cannot be negative.") % {"cell": quoted(cell)},
        )
    return Content.POINTS, abs(points), ""
