"""A table of student by question, as a teacher uploads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from assessment.importing.headings import question_key, split_heading
from assessment.importing.layout import Layout
from eduadapt.tables import TableError, heading_key, problem, read_table
from eduadapt.tables.errors import quoted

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
        """The points under these questions, NaN for one that the file lacks. A column that is none of them is refused."""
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
            for row, column in np.argwhere(self.points > limits + ROUNDING)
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
    table = read_table(content, filename)
    layout = Layout(table)
    result = PointsTable(
        filename=filename,
        students=layout.labels,
        aliases=[student.aliases for student in layout.students],
        questions=layout.questions,
        points=layout.points,
        blank=layout.blank,
        row_numbers=[student.row.number for student in layout.students],
        stated_maxima=layout.maxima,
        notes=layout.notes,
        header_number=table.header_number,
    )
    result.check_maxima(result.stated_maxima)
    return result


def _match(columns: Sequence[str], questions: Sequence[str]) -> list[int | None]:
    """Each column's place among the questions. The closest spelling wins, and no question is matched twice."""
    places: list[int | None] = [None] * len(columns)
    for spelling in (str, question_key, lambda name: heading_key(split_heading(name)[0])):
        taken = set(places)
        free: dict[str, list[int]] = {}
        for place, name in enumerate(questions):
            if place not in taken:
                free.setdefault(spelling(name), []).append(place)
        for column, name in enumerate(columns):
            if places[column] is None and len(free.get(spelling(name), [])) == 1:
                places[column] = free.pop(spelling(name))[0]
    return places
