"""Telling students from the rows of maxima and averages around them."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment.importing.cells import Content, read_cell
from assessment.importing.headings import MAXIMUM_ROWS, SUMMARY_ROWS, Identifier
from assessment.importing.students import Student, identify
from eduadapt.tables import Row, Table, heading_key, listed, quoted

# Max and Min are also names, so these count as labels only where the row's numbers bear them out.
EXTREMES = {"max": max, "min": min}


@dataclass
class Rows:
    students: list[Student] = field(default_factory=list)
    maximum_rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sort_rows(table: Table, identifiers: dict[int, Identifier]) -> Rows:
    rows = Rows()
    left_out = []
    for row in table.rows:
        student = identify(row, identifiers)
        # A label stands alone: in the student's place or, where that is empty, in the first cell that is not.
        label = (student.label or next(filter(None, row.cells))) if len(student.aliases) <= 1 else ""
        key = heading_key(label)
        if key in EXTREMES and not _is_extreme(table, row, identifiers, key):
            key = ""
        if key in MAXIMUM_ROWS or key == "max":
            rows.maximum_rows.append(row)
            note = _("Row %(row)d, %(label)s, gives each question's maximum, and is not a student.")
            rows.notes.append(note % {"row": row.number, "label": quoted(label)})
        elif key in SUMMARY_ROWS or key == "min" or _is_second_header(table, student):
            left_out.append(_("%(label)s (row %(row)d)") % {"label": quoted(label), "row": row.number})
        else:
            rows.students.append(student)
    if left_out:
        rows.notes.append(_("Left out, as not students: %(rows)s.") % {"rows": listed(left_out)})
    return rows


def _is_second_header(table: Table, student: Student) -> bool:
    """Whether this is a line of words under the header, such as Canvas's "Manual Posting"."""
    return (
        student.row is table.rows[0]
        and not student.label
        and all(read_cell(table, cell)[0] in (Content.EMPTY, Content.TEXT) for cell in student.row.cells)
    )


def _is_extreme(table: Table, row: Row, identifiers: dict[int, Identifier], key: str) -> bool:
    """Whether a row at the table's top or foot holds each column's highest or lowest number."""
    beside_summary = any(heading_key(cell) in SUMMARY_ROWS for near in table.rows[-5:] for cell in near.cells[:3])
    in_footer = row in table.rows[-5:] and beside_summary
    if not in_footer and (key == "min" or row not in (table.rows[0], table.rows[-1])):
        return False
    students = [
        other for other in table.rows if not any(heading_key(other.cells[at]) in SUMMARY_ROWS for at in identifiers)
    ]
    for column, cell in enumerate(row.cells):
        content, points, _cause = read_cell(table, cell)
        if column not in identifiers and content == Content.POINTS:
            others = [read_cell(table, text) for text in {other.cells[column] for other in students}]
            if EXTREMES[key](value for kind, value, _cause in others if kind == Content.POINTS) != points:
                return False
    return True
