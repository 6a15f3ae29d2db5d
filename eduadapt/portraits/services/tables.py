"""Store, change and remove imported tables."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Course, StagedFile
from eduadapt.jobs.services import request_job
from eduadapt.portraits.facts import Value
from eduadapt.portraits.models import ImportedColumn, ImportedRow, ImportedTable
from eduadapt.portraits.models.tables import BEFORE_THE_START
from eduadapt.portraits.queries.tables import IMPORT_TABLES
from eduadapt.portraits.services.refreshing import request_refresh

BATCH = 500


@transaction.atomic
def store_table(
    course: Course,
    name: str,
    columns: Mapping[str, Sequence[Value | None]],
    *,
    learners: Sequence[UUID] | None = None,
    known: Mapping[str, datetime | int] | None = None,
    sensitive: Iterable[str] = (),
) -> ImportedTable:
    """Store plain columns at once: about these `learners` of the course or, without them, about past students.

    `known` gives a column's moment (by default now) or, for past students, its week of term (by default
    `BEFORE_THE_START`; an outcome has `AT_THE_END`).
    """
    table = ImportedTable.objects.create(course=course, name=name, is_history=learners is None)
    field, usual = ("known_week", BEFORE_THE_START) if learners is None else ("known_at", timezone.now())
    ImportedColumn.objects.bulk_create(
        ImportedColumn(
            table=table,
            position=position,
            name=heading,
            is_number=not any(isinstance(value, str) for value in values),
            is_sensitive=heading in sensitive,
            **{field: (known or {}).get(heading, usual)},
        )
        for position, (heading, values) in enumerate(columns.items())
    )
    rows = [
        ImportedRow(table=table, learner_id=learners[at] if learners else None, values=values)
        for at, values in enumerate(zip(*columns.values(), strict=True))
    ]
    ImportedRow.objects.bulk_create(rows, BATCH)
    publish(table, students=len(rows))
    return table


@transaction.atomic
def queue_tables(file: StagedFile, tables: list[tuple[ImportedTable, list[ImportedColumn]]]) -> None:
    """Leave a file to the worker, which publishes its tables together. A second click changes nothing."""
    list(StagedFile.objects.select_for_update().filter(pk=file.pk).values_list("pk"))
    ImportedTable.objects.filter(course=file.course_id).exclude(refusal="").delete()
    if not ImportedTable.objects.filter(file=file).exists():
        ImportedTable.objects.bulk_create(table for table, _columns in tables)
        ImportedColumn.objects.bulk_create(column for _table, columns in tables for column in columns)
    # One job for the course, so that two files never add the same student at once.
    request_job(IMPORT_TABLES, str(file.course_id))


def publish(table: ImportedTable, *, students: int) -> None:
    table.students, table.published_at = students, timezone.now()
    table.save()
    save_columns(table, list(table.columns.all()))


@transaction.atomic
def save_columns(table: ImportedTable, columns: list[ImportedColumn]) -> None:
    """A column's flags hold for every upload of it in the course, or an earlier one would leak what a later hides."""
    by_key = {column.key: column for column in columns}
    others = ImportedColumn.objects.filter(table__course=table.course_id).exclude(table=table)
    twins = [column for column in others if column.key in by_key]
    for twin in twins:
        twin.is_sensitive = by_key[twin.key].is_sensitive
        if not table.is_history:
            twin.is_shown_to_students = by_key[twin.key].is_shown_to_students
    fields = ["is_sensitive", "is_shown_to_students", "known_at", "known_week"]
    ImportedColumn.objects.bulk_update(columns + twins, fields, BATCH)
    request_refresh(table.course)


@transaction.atomic
def remove_table(table: ImportedTable) -> None:
    """What it superseded stands again. Students whom it added stay in the course."""
    erase_rows(table)
    table.delete()
    request_refresh(table.course)


def erase_rows(table: ImportedTable) -> None:
    """With them go the students whom an unfinished import had made and not yet enrolled."""
    Learner.objects.filter(imported_rows__table=table, user=None, enrolments=None).delete()
    table.rows.all().delete()


def merge_rows(course_id: UUID, duplicate_id: UUID, kept_id: UUID) -> None:
    """Where a table has both, the duplicate's values fill the gaps in the kept student's."""
    rows = ImportedRow.objects.filter(table__course=course_id)
    kept = {row.table_id: row for row in rows.filter(learner=kept_id)}
    for row in rows.filter(learner=duplicate_id, table__in=kept):
        own = kept[row.table_id]
        own.values = [other if value is None else value for value, other in zip(own.values, row.values, strict=True)]
        own.save()
        row.delete()
    rows.filter(learner=duplicate_id).update(learner=kept_id)
