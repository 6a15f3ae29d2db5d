"""Import files of facts, wholly or not at all.

Rows are written in short batches under an unpublished table, so that students' answers get their turn at SQLite's one
writer. One last transaction publishes them, and enrols the students who are new.
"""

from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from eduadapt.accounts.models import ExternalId, Learner
from eduadapt.courses.models import Enrolment
from eduadapt.jobs.running import Run
from eduadapt.portraits.importing.people import Person
from eduadapt.portraits.models import ImportedRow, ImportedTable
from eduadapt.portraits.queries.table_plans import Reading, digest_of, match_students, read_file, twin_of
from eduadapt.portraits.services.tables import BATCH, erase_rows, publish
from eduadapt.tables import TableError, quoted
from eduadapt.tables.errors import refusal


@dataclass
class Written:
    table: ImportedTable
    rows: int
    newcomers: dict[UUID, Person] = field(default_factory=dict)


def import_tables(run: Run) -> None:
    waiting = ImportedTable.objects.filter(course=UUID(run.subject), published_at=None, refusal="")
    while first := waiting.order_by("created_at").first():
        tables = list(waiting.filter(file=first.file_id))
        try:
            _import(run, tables)
        except TableError as error:
            with run.publishing():
                for table in tables:
                    erase_rows(table)
                    waiting.filter(pk=table.pk).update(refusal=" ".join(error.problems))


def _import(run: Run, tables: list[ImportedTable]) -> None:
    file = tables[0].file
    if file is None:
        raise refusal(tables[0].name, _("The file is no longer here. Upload it again."))
    reading = read_file(file.course, file)
    written = [each for table in tables if (each := _write(run, table, reading))]
    with run.publishing():
        for each in written:
            _enrol(each)
            publish(each.table, students=each.rows)
        file.delete()


def _write(run: Run, table: ImportedTable, reading: Reading) -> Written | None:
    """Returns None for a table that is there already."""
    # An earlier try may have been killed half-way.
    with run.publishing():
        erase_rows(table)
    people, by_place = reading.people, {column.place: column for column in reading.columns}
    columns = [by_place.get(place) for place in table.choices["places"]]
    kept = [
        read
        for read, column in zip(columns, table.columns.all(), strict=True)
        if read and read.is_number == column.is_number
    ]
    if len(kept) < len(columns):
        raise refusal(table.name, _("The course's columns changed meanwhile. Upload the file again."))
    rows = list(range(len(people.persons)))
    if table.choices.get("is_split") and (outcome := reading.open_outcome):
        rows = [at for at in rows if (outcome.values[at] is not None) == table.is_history]
    learners = {} if table.is_history else match_students(table.course, people, rows)
    if not table.is_history and not table.choices["adds_students"]:
        rows = [at for at in rows if learners[at]]
    if not rows:
        raise refusal(table.name, _("None of its students is in this course."))
    # Past students would count twice if they came again with another choice of columns.
    table.digest = digest_of(people, rows, reading.columns if table.is_history else kept)
    if twin := twin_of(table):
        cause = _("These rows are here already, from %(file)s.") % {"file": quoted(twin.name)}
        with run.publishing():
            ImportedTable.objects.filter(pk=table.pk).update(refusal=cause)
        return None

    written = Written(table, len(rows))
    for start in range(0, len(rows), BATCH):
        run.report(start / len(rows))
        new, batch = [], []
        for at in rows[start : start + BATCH]:
            person = people.persons[at]
            row = ImportedRow(table=table, values=[column.values[at] for column in kept])
            if table.is_history:
                row.label = person.label
            elif learners[at]:
                row.learner_id = learners[at]
            else:
                new.append(learner := Learner(name=person.label))
                row.learner_id, written.newcomers[learner.pk] = learner.pk, person
            batch.append(row)
        with run.publishing():
            Learner.objects.bulk_create(new)
            ImportedRow.objects.bulk_create(batch)
    return written


def _enrol(written: Written) -> None:
    course, newcomers = written.table.course, written.newcomers.items()
    Enrolment.objects.bulk_create(
        (
            Enrolment(
                course=course,
                learner_id=learner,
                listed_name=person.label,
                listed_username=person.username,
                listed_email=person.email,
            )
            for learner, person in newcomers
        ),
        BATCH,
    )
    numbers = (
        ExternalId(learner_id=learner, source=course.roster_source, value=person.number)
        for learner, person in newcomers
        if person.number
    )
    # Someone who is invited and has not yet accepted keeps their number.
    ExternalId.objects.bulk_create(numbers, BATCH, ignore_conflicts=True)
