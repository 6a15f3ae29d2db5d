"""The grade scale of `forecast_gpa`, which has no programme to take one from."""

from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from curricula.estimates import Grading, Outcome, Retake
from curricula.transcripts import LETTERS, Line, Mark, TranscriptFile, grade_key
from curricula.transcripts.grades import LARGEST_POINTS
from eduadapt.tables import listed, quoted
from eduadapt.tables.errors import refusal

# Without --scale, a plan's points may go down to zero, and above the history's highest by this share.
LEEWAY = 0.5


def read_grades(option: str | None) -> dict[str, Mark]:
    if option is None:
        return LETTERS
    try:
        pairs = (each.split("=") for each in option.split(","))
        return {grade_key(grade): Mark.of(_points(points)) for grade, points in pairs}
    except ValueError as error:
        raise CommandError(_("--grades gives each grade's points, such as S=4,A=4,B=3.")) from error


def find_grading(past: TranscriptFile, plans: TranscriptFile, options: dict[str, Any], notes: list[str]) -> Grading:
    """Raises `TableError` for a grade that does not fit."""
    files = {options["history"]: _first_lines(past), options["plans"]: _first_lines(plans)}
    history = files[options["history"]]
    points = [line.mark.points for line in history if line.mark.points is not None]
    if not points:
        raise refusal(options["history"], _("No course has a grade with points."))
    without = {grade_key(line.grade): line for line in history if line.mark.points is None and line.grade}
    graded = {grade_key(line.grade) for line in history if line.mark.points is not None}
    if "S" in without and "E" in graded and graded <= set("ABCDE") and "U" not in without and not options["grades"]:
        cause = _(
            "“S” could be the top grade or a pass. Give the points with --grades, such as S=4,A=4,B=3,C=2,D=0,E=0."
        )
        raise refusal(options["history"], cause, row=without["S"].row)
    if uncounted := [quoted(grade) for grade, line in sorted(without.items()) if line.mark.outcome != Outcome.PLANNED]:
        notes.append(_("Grades that count towards no GPA: %(grades)s.") % {"grades": listed(uncounted)})

    if options["scale"]:
        lowest, highest = least, most = _read_scale(options["scale"])
    else:
        lowest, highest = min(points), max(points)
        least, most = min(lowest, 0), highest + LEEWAY * abs(highest)
        lowest = least if lowest == highest else lowest
    ends = {"lowest": lowest, "highest": highest}
    for path, lines in files.items():
        for line in lines:
            if line.mark.points is not None and not least <= line.mark.points <= most:
                cause = _("%(points)g is off the scale of %(lowest)g to %(highest)g. Correct it, or set --scale.")
                raise refusal(path, cause % (ends | {"points": line.mark.points}), row=line.row)
    notes.append(_("Points are taken to run from %(lowest)g to %(highest)g.") % ends)
    return Grading(lowest, highest, Retake(options["retake"]))


def _first_lines(found: TranscriptFile) -> list[Line]:
    """One line for each different grade."""
    return list({(line.grade, line.mark): line for each in found.students[::-1] for line in each.lines[::-1]}.values())


def _read_scale(option: str) -> list[float]:
    try:
        lowest, highest = map(_points, option.split(","))
        if lowest < highest:
            return [lowest, highest]
    except ValueError:
        pass
    raise CommandError(_("--scale gives the lowest and the highest points, such as 0,10."))


def _points(text: str) -> float:
    if not abs(points := float(text)) <= LARGEST_POINTS:
        raise ValueError(text)
    return points
