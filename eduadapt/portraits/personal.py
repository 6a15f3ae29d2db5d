"""What portraits and early warning store about people."""

from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.personal.people import Person
from eduadapt.accounts.personal.rows import no_rows, rows_of
from eduadapt.courses.models import Course
from eduadapt.jobs.services import train_again
from eduadapt.portraits.models import (
    ClassPortrait,
    Forecast,
    ImportedRow,
    ImportedTable,
    PassModel,
    PastPortrait,
    Portrait,
)
from eduadapt.portraits.queries.forecasts import PREDICT
from eduadapt.portraits.services.refreshing import REFRESH
from eduadapt.portraits.wording import word_measure, word_value
from eduadapt.registry import Personal, declare_personal, erasure_listeners


def _portrait(portrait: Portrait, is_own: bool) -> dict[str, object]:
    cells = enumerate(zip(portrait.whole_class.measures, portrait.cells, portrait.out_of, strict=True))
    return {
        "measures": [
            {
                "name": word_measure(measure),
                "value": word_value(measure, value, most, estimated=at in portrait.estimated),
            }
            for at, (measure, value, most) in cells
            if value is not None
        ]
    }


def _row(row: ImportedRow, is_own: bool) -> dict[str, object]:
    columns = [each for each in row.table.columns.all() if each.is_shown_to_students or not is_own]
    return {
        "course": str(row.table.course),
        "values": {column.name: row.values[column.position] for column in columns},
        "values_held_back": len(columns) < len(row.values),
    }


# Teachers are promised that students see no notes or predictions, and these quote marks that may not be released.
declare_personal(
    "portraits",
    nobody="AttentionRules ClassPortrait Forecast ImportedColumn PassModel PastPortrait",
    Portrait=Personal(
        by="learner",
        secret="cells out_of estimated known_at",
        shown=lambda person: Q(whole_class__is_for_students=True),
        describe=_portrait,
    ),
    Signs=Personal(by="enrolment", shown=no_rows, title=_("warning signs")),
    Note=Personal(by="enrolment author", shown=no_rows, title=_("teachers' notes")),
    Risk=Personal(by="learner past_student", shown=no_rows, title=_("predictions")),
    Digest=Personal(by="user", title=_("weekly mail")),
    KnownRisk=Personal(by="enrolment", along="digest", secret="digest", shown=no_rows, title=_("warnings mailed")),
    ImportedTable=Personal(names_in="name refusal"),
    ImportedRow=Personal(
        by="learner",
        secret="table",
        place="table__course__title",
        found_by="label",
        shown=lambda person: Q(table__published_at__isnull=False),
        describe=_row,
        title=_("imported facts"),
    ),
)


def _refresh(person: Person) -> None:
    courses = list(Course.with_deleted.filter(enrolments__learner__in=person.learner_ids))
    tables = ImportedTable.objects.filter(pk__in=rows_of(person, ImportedRow).values("table"))
    tables.filter(students__gt=0).update(students=F("students") - 1)
    for course in courses:
        train_again(REFRESH, course.pk)
    learning = Forecast.with_deleted.filter(
        Q(course__in=courses) | Q(past_courses__in=courses) | Q(histories__in=tables)
    )
    for course_id in set(learning.values_list("course", flat=True)):
        train_again(PREDICT, course_id)
    PastPortrait.objects.filter(course__in=courses).delete()
    # The jobs of what is deleted wait until it is restored.
    ClassPortrait.objects.filter(course__in=[course for course in courses if course.deleted_at]).delete()
    PassModel.objects.filter(forecast__in=learning).exclude(forecast__in=Forecast.objects.all()).delete()


erasure_listeners.append(_refresh)
