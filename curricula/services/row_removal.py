"""Take one row out of a student's transcript."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from curricula.models import ProgrammeStudent
from curricula.models.transcripts import Standing
from curricula.queries.records import EntryReader
from curricula.queries.standings import figures_of
from curricula.queries.student_records import rows_by_key
from curricula.services.standings import announce_transcripts
from curricula.transcripts.stored import pack
from eduadapt.accounts.models import User


@transaction.atomic
def remove_row(adviser: User, student: ProgrammeStudent, key: str) -> None:
    """It is kept as an import for one student, with no preview, so that it is listed and undone as one."""
    student = ProgrammeStudent.objects.select_for_update().get(pk=student.pk)
    programme, rows, now = student.programme, rows_by_key(student), timezone.now()
    if key not in rows:
        raise ValidationError(_("Nothing was removed. Choose a row of the transcript as it is now."))
    is_waiting = Q(confirmed_at__isnull=False, published_at=None)
    if programme.transcript_imports.filter(is_waiting | Q(undone_at__isnull=False, transcripts__isnull=False)).exists():
        raise ValidationError(
            _("Nothing was removed. An import is unfinished: see Transcripts, and try again after it.")
        )
    record = programme.transcript_imports.create(
        user=adviser,
        filename=_("The removal of a row of %(subject)s") % {"subject": rows.pop(key).subject},
        confirmed_at=now,
        published_at=now,
    )
    terms, before = pack(rows.values()), {field.name: getattr(student, field.name) for field in Standing._meta.fields}
    entries = EntryReader(programme).entries(terms, student.entry_year, student.first_season)
    figures = figures_of(programme, [(student.entry_year, entries)])[0]._asdict()
    stored = student.transcripts.create(
        source=record, terms=terms, replaced=before | {"transcript": student.transcript_id}, **(before | figures)
    )
    ProgrammeStudent.objects.filter(pk=student.pk).update(transcript=stored, **figures)
    announce_transcripts(programme)
