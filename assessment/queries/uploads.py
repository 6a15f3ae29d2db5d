"""Work out what an uploaded table would change, without writing anything."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from assessment.importing.points_table import PointsTable
from assessment.models import Attempt, Quiz
from assessment.models.questions import LONGEST_NAME
from assessment.queries.attempts import blanks_of, points_of
from assessment.queries.labels import labels_of
from assessment.queries.sheets import sheet_of
from assessment.routing.interface import Points
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Course, Enrolment
from eduadapt.courses.queries.students import student_numbers
from eduadapt.tables import TableError, problem

# Exports round points to two places.
SAME_POINTS = 0.006


@dataclass(frozen=True)
class Earlier:
    attempt: Attempt
    points: Points
    blanks: set[int]

    def covers(self, points: Points) -> bool:
        given = ~np.isnan(points)
        return bool((np.abs(self.points[given] - points[given]) < SAME_POINTS).all())


@dataclass
class UploadRow:
    label: str
    points: Points
    blank: NDArray[np.bool_]
    student: Learner | None
    is_repeat: bool = False
    # The uploaded row that this one corrects, completes, or moves to the student's account.
    replaces: Earlier | None = None


@dataclass(frozen=True)
class UploadPlan:
    table: PointsTable
    makes_questions: bool
    rows: list[UploadRow]
    absent_questions: list[str] = field(default_factory=list)

    @property
    def new_rows(self) -> list[UploadRow]:
        return [row for row in self.rows if not row.is_repeat]

    @property
    def repeats(self) -> int:
        return len(self.rows) - len(self.new_rows)

    @property
    def attached(self) -> list[UploadRow]:
        return [row for row in self.new_rows if row.student]

    @property
    def past(self) -> int:
        return len(self.new_rows) - len(self.attached)

    @property
    def total(self) -> float:
        return sum(self.table.maxima())

    @property
    def corrections(self) -> list[UploadRow]:
        return [row for row in self.attached if row.replaces]

    @property
    def namesakes(self) -> list[UploadRow]:
        """Rows of past students whose id was uploaded before, with other points. Classes may reuse ids."""
        return [row for row in self.new_rows if row.replaces and not row.student]

    @property
    def empty_cells(self) -> int:
        return int(np.isnan(self.table.points).sum())


def plan_upload(quiz: Quiz, table: PointsTable, *, attach: bool = True, empty_is_blank: bool = False) -> UploadPlan:
    """Raises TableError. A quiz with no questions takes them from the table's columns."""
    sheet = sheet_of(quiz.version_id)
    labels = labels_of(sheet) or table.questions
    if not sheet.items and (long := [label for label in labels if len(label) > LONGEST_NAME]):
        cause = _("The heading “%(heading)s…” is too long to be a question's name. Shorten it to %(most)d characters.")
        cause %= {"heading": long[0][:40], "most": LONGEST_NAME}
        raise TableError([problem(table.filename, cause, row=table.header_number)])
    points, blank = table.columns_for(labels), table.blanks_for(labels)
    in_file = np.isfinite(points).sum(axis=0) > 0
    if sheet.items:
        table.check_maxima(dict(zip(labels, sheet.scale.maxima, strict=True)))
        points = np.minimum(points, sheet.scale.maxima)
    if empty_is_blank:
        empty = np.isnan(points) & in_file
        points, blank = np.where(empty, 0, points), blank | empty
    students = _enrolled_students(quiz.activity.course, table) if attach else [None] * len(points)
    rows = [UploadRow(*each) for each in zip(table.students, points, blank, students, strict=True)]
    if sheet.items:
        _compare_with_earlier(quiz, rows)
    absent = [label for label, is_there in zip(labels, in_file, strict=True) if not is_there]
    return UploadPlan(table, makes_questions=not sheet.items, rows=rows, absent_questions=absent)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


def _enrolled_students(course: Course, table: PointsTable) -> Sequence[Learner | None]:
    numbers = student_numbers(course)
    known: dict[str, set[Learner]] = defaultdict(set)
    for enrolment in course.enrolments.exclude(status=Enrolment.Status.INVITED).select_related("learner__user"):
        learner, user = enrolment.learner, enrolment.learner.user
        for alias in (numbers.get(learner.pk, ""), learner.name, *((user.username, user.email) if user else ())):
            if alias:
                known[_fold(alias)].add(learner)

    students, row_of, problems = [], dict[Learner, int](), []
    for number, label, aliases in zip(table.row_numbers, table.students, table.aliases, strict=True):
        candidates = [known[_fold(alias)] for alias in aliases if _fold(alias) in known]
        fitting = set.intersection(*candidates) if candidates else set()
        student = next(iter(fitting)) if len(fitting) == 1 else None
        if candidates and student is None:
            cause = _("“%(student)s” could be more than one student of this course. Give their student number.")
            problems.append(problem(table.filename, cause % {"student": label}, row=number))
        elif student and row_of.setdefault(student, number) != number:
            cause = _("“%(student)s” is the same student as in row %(row)d.")
            problems.append(problem(table.filename, cause % {"student": label, "row": row_of[student]}, row=number))
        students.append(student)
    if problems:
        raise TableError(problems)
    return students


def _compare_with_earlier(quiz: Quiz, rows: list[UploadRow]) -> None:
    sheet = sheet_of(quiz.version_id)
    enrolled = set(quiz.activity.course.enrolments.values_list("learner", flat=True))
    attempts = list(Attempt.objects.standing().filter(quiz=quiz).select_related("learner").order_by("-started_at"))
    earlier: dict[UUID | str, list[Earlier]] = defaultdict(list)
    for each in map(Earlier, attempts, points_of(attempts, sheet), blanks_of(attempts, sheet)):
        learner = each.attempt.learner
        earlier[learner.pk if learner.pk in enrolled else _fold(learner.name)].append(each)

    for row in rows:
        as_past_student = earlier.get(_fold(row.label), [])
        own = earlier.get(row.student.pk, []) if row.student else as_past_student
        row.is_repeat = any(each.covers(row.points) for each in own)
        uploaded = [each for each in own if each.attempt.upload_id]
        row.replaces = next(iter(uploaded or [each for each in as_past_student if each.covers(row.points)]), None)
