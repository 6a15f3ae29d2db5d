"""Sorting a results table's rows and columns into students, questions and everything else."""

from itertools import chain

import numpy as np
from django.utils.translation import gettext as _

from assessment.importing import headings
from assessment.importing.students import Student, distinct_labels, find_student_columns, identify
from eduadapt.tables import Table, TableError, heading_key

NOT_ASKED = {"", "not asked"}
NO_RESULT = {"-", "–", "—", "na", "n/a", "absent", "abs", "ex", "excused"}
BLANK = "blank"


class Layout:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.notes: list[str] = []
        identifiers = find_student_columns(table)
        self.students: list[Student] = []
        maximum_rows = []
        for row in table.rows:
            student = identify(row, identifiers)
            key = heading_key(student.label) if len(student.aliases) == 1 else ""
            if key in headings.MAXIMUM_ROWS:
                maximum_rows.append(row)
            elif key in headings.SUMMARY_ROWS:
                self.notes.append(_("Row %(row)d is left out.") % {"row": row.number})
            else:
                self.students.append(student)
        last = table.find_column(headings.LAST_REPORT_HEADING)
        columns = [
            c
            for c, name in enumerate(table.header)
            if c not in identifiers and ((last is not None and c > last) or not headings.is_about_something_else(name))
        ]
        values, bad = {}, {}
        for cell in set(chain.from_iterable(s.row.cells for s in self.students)):
            if cell.casefold() in NOT_ASKED | NO_RESULT:
                values[cell] = np.nan
            elif cell.casefold() == BLANK:
                values[cell] = 0.0
            else:
                try:
                    values[cell] = table.parse_number(cell)
                except ValueError as error:
                    bad[cell] = str(error)
        self.labels, problems = distinct_labels(table, self.students)
        problems += [
            table.problem(bad[s.row.cells[c]], row=s.row.number)
            for s in self.students
            for c in columns
            if s.row.cells[c] in bad
        ]
        if problems:
            raise TableError(problems)
        self.points = np.array([[values[s.row.cells[c]] for c in columns] for s in self.students])
        self.blank = np.array([[s.row.cells[c] == BLANK for c in columns] for s in self.students])
        self.questions = [headings.split_heading(table.header[c])[0] for c in columns]
        self.maxima = {
            q: table.parse_number(row.cells[c])
            for row in maximum_rows
            for q, c in zip(self.questions, columns, strict=True)
            if row.cells[c]
        }
