"""What the reader of each kind of results file hands back."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from assessment.importing.students import Student


class Source(StrEnum):
    POINTS = "points"
    LETTERS = "letters"
    MOODLE = "moodle"
    CANVAS = "canvas"
    EXPORT = "export"  # our own


@dataclass(frozen=True)
class Key:
    """What the key row says of one column of letters."""

    letters: str
    options: str  # the letter of each option, in order
    needs_all: bool  # of several letters; otherwise any one of them is right


@dataclass(frozen=True)
class Column:
    name: str
    maximum: float | None = None
    # A "Maximum" under the students may be no more than their highest score.
    maximum_is_firm: bool = True
    number: int | None = None  # Moodle's, from 1
    text: str = ""  # Canvas's
    key: Key | None = None


@dataclass(frozen=True)
class Marks:
    """Each array is rows × questions."""

    points: NDArray[np.float64]  # NaN where there are none
    blank: NDArray[np.bool_]  # asked but left blank, for 0 points
    empty: NDArray[np.bool_]  # only the teacher knows whether these were left blank or not asked
    unmarked: NDArray[np.bool_]
    responses: NDArray[np.object_] | None = None  # text, or None

    def of_rows(self, rows: list[int]) -> "Marks":
        responses = None if self.responses is None else self.responses[rows]
        return Marks(self.points[rows], self.blank[rows], self.empty[rows], self.unmarked[rows], responses)


@dataclass(frozen=True)
class History:
    """The columns that put a student's attempts in order."""

    started: int | None = None
    finished: int | None = None
    number: int | None = None


@dataclass(frozen=True)
class Reading:
    source: Source
    students: list[Student]  # one for each row of `marks`
    columns: list[Column]
    marks: Marks
    notes: list[str] = field(default_factory=list)
    history: History | None = None  # None where a student has only one row
