"""A course's imported tables, and the facts that they hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import Visitor
from eduadapt.portraits.facts import Facts, Measure, Value
from eduadapt.portraits.models import ImportedColumn, ImportedTable
from eduadapt.portraits.models.tables import AT_THE_END, BEFORE_THE_START

IMPORT_TABLES = "portraits.import"


@dataclass(frozen=True)
class PastColumn:
    measure: Measure  # has the key of this class's column of the same name and kind
    values: list[Value | None]  # as a `FactTable` has them: from 0 to 1 where the file gave the points possible
    day: float  # the first day of its week of term, from 0; -inf before the term, and inf at its end
    out_of: float | None


@dataclass(frozen=True)
class History:
    labels: list[str]
    columns: list[PastColumn]


def tables_of(course: Course) -> QuerySet[ImportedTable]:
    """The published ones, oldest first. Filter by `is_history`."""
    return course.imported_tables.exclude(published_at=None).order_by("published_at")


def table_for_teacher(user: Visitor, table_id: UUID) -> ImportedTable:
    tables = ImportedTable.objects.select_related("course")
    return get_object_or_404(tables, pk=table_id, course__teachers=user.pk or -1)


def measure_of(column: ImportedColumn) -> Measure:
    return Measure(
        column.key,
        column.name,
        _("Outside facts"),
        column.kind,
        is_sensitive=column.is_sensitive,
        is_shown_to_students=column.is_shown_to_students,
    )


def history_of(table: ImportedTable) -> History:
    """A table of past students, as columns."""
    rows = list(table.rows.order_by("pk").values_list("label", "values"))
    columns = []
    for column in table.columns.all():
        values = [cells[column.position] for _label, cells in rows]
        if column.out_of:
            values = [None if value is None else value / column.out_of for value in values]
        columns.append(PastColumn(measure_of(column), values, _day(column.known_week), column.out_of))
    return History([label for label, _cells in rows], columns)


def _day(week: int | None) -> float:
    return -inf if week == BEFORE_THE_START else inf if week is None or week == AT_THE_END else 7 * (week - 1)


def imported_facts(course: Course, moment: datetime) -> Iterator[Facts]:
    """The fact source. A column's origin is its key, so a later upload supersedes an earlier one.

    To leave an imported outcome out, pass its measure's key in `leave_out`.
    """
    uploads: dict[str, list[tuple[ImportedColumn, Sequence[tuple[UUID | None, list[Value | None]]]]]] = {}
    for table in tables_of(course).filter(is_history=False).prefetch_related("columns"):
        known = [column for column in table.columns.all() if column.known_at and column.known_at <= moment]
        rows = list(table.rows.values_list("learner", "values")) if known else []
        for column in known:
            uploads.setdefault(column.key, []).append((column, rows))
    for key, versions in uploads.items():
        facts = [
            (learner, cells[column.position], column.known_at, column.out_of)
            for column, rows in versions
            for learner, cells in rows
        ]
        if facts:
            latest = versions[-1][0]
            learners, values, known_at, out_of = zip(*facts, strict=True)
            yield Facts(measure_of(latest), key, learners, values, known_at, out_of if latest.out_of else None)
