"""What a grade means: its points, if it has any, and how the attempt ended."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from curricula.estimates import Outcome
from curricula.rules.scales import US_LETTERS, grade_key
from eduadapt.tables import Table, quoted

LARGEST_POINTS = 1000


class Mark(NamedTuple):
    points: float | None
    outcome: Outcome

    @classmethod
    def of(cls, points: float) -> "Mark":
        """Where no pass mark is known, only a grade with no points fails."""
        return cls(points, Outcome.PASSED if points > 0 else Outcome.FAILED)


LETTERS = {grade: Mark.of(points) for grade, points in (US_LETTERS | {"E": 0, "WF": 0}).items()}
WITHOUT_POINTS = {
    grade_key(word): Mark(None, outcome)
    for outcome, words in {
        Outcome.PLANNED: ",-,?,NA,N/A,#N/A,NaN,null,IP,in progress,planned,enrolled,registered",
        Outcome.PASSED: "P,pass,passed,S,S/P,satisfactory,CR,credit",
        Outcome.FAILED: "NP,fail,failed,U,U/F,unsatisfactory,NC,NCR,no credit",
        Outcome.UNGRADED: "W,WD,WP,withdrawn,withdrew,dropped,I,INC,incomplete,AU,AUD,audit,NG,NR",
        Outcome.TRANSFERRED: "T,TR,TC,transfer,transferred,AP,EX,exempt",
    }.items()
    for word in words.split(",")
}
# These may be the lowest grade of a scale, and then their zero counts.
PLAIN_FAILS = {grade_key(word) for word in ("fail", "failed")}


def read_mark(table: Table, grades: Mapping[str, Mark], grade: str | None, points: str) -> Mark:
    """From a row's two cells, either of which may be empty. The `ValueError` says why there is none.

    `grade` is None in a file of points alone. The file's points win over those of `grades`, except that a mark such
    as P, NP or W, or an empty grade, still has none beside the zero that registrars print there.
    """
    given = _read_cell(table, grades, points)
    if given.points is None:
        return _read_cell(table, grades, grade or "") if given.outcome == Outcome.PLANNED else given
    named = None if grade is None else _named(grades, grade)
    if named is None:
        return given
    if named.points is not None:
        return named._replace(points=given.points)
    counts = grade_key(grade or "") in PLAIN_FAILS or (given.points and named.outcome != Outcome.TRANSFERRED)
    return given if counts else named


def _named(grades: Mapping[str, Mark], cell: str) -> Mark | None:
    return grades.get(grade_key(cell)) or WITHOUT_POINTS.get(grade_key(cell))


def _read_cell(table: Table, grades: Mapping[str, Mark], cell: str) -> Mark:
    if mark := _named(grades, cell):
        return mark
    if not any(map(str.isdigit, cell)):
        raise ValueError(_("%(cell)s is not a known grade.") % {"cell": quoted(cell)})
    points = table.parse_number(cell.removesuffix("%").strip())
    if abs(points) > LARGEST_POINTS:
        raise ValueError(_("%(cell)s is too large for a grade.") % {"cell": quoted(cell)})
    return Mark.of(points)
