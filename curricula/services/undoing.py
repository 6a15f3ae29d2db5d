"""Take back the newest import of transcripts."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from curricula.models import ProgrammeStudent, StoredTranscript, TranscriptImport
from curricula.queries.records import BATCH
from curricula.queries.transcript_imports import IMPORT, can_undo
from curricula.services.standings import Publishing, announce_transcripts
from eduadapt.jobs.services import request_job

# An adviser may have edited these since.
EDITABLE = ("name", "status", "entry_year", "first_season")
NO_TRANSCRIPT = {"transcript": None, "gpa": None, "pace": None}


@transaction.atomic
def request_undo(record: TranscriptImport) -> None:
    """The job that imports does it, so that the two never overlap."""
    if can_undo(record):
        record.undone_at = timezone.now()
        record.save(update_fields=["undone_at"])
        request_job(IMPORT, str(record.programme_id))


def undo(record: TranscriptImport, publishing: Publishing) -> None:
    """In batches, so a later try goes on where this one stopped. New students are left for `erase_drafts`."""
    # Joining gives the learner an external id, which outlasts the account, as their results in courses do.
    is_used = Q(learner__external_ids__isnull=False) | Q(plans__isnull=False) | Q(waivers__isnull=False)
    while batch := list(record.transcripts.defer("terms")[:BATCH]):
        students = ProgrammeStudent.objects.filter(transcript__in=batch)
        with publishing():
            new = students.filter(transcript__replaced__isnull=True)
            new.exclude(pk__in=new.filter(is_used).values("pk")).update(is_draft=True)
            current = {each.pk: each for each in students}
            for stored in batch:
                if student := current.get(stored.student_id):
                    ProgrammeStudent.objects.filter(pk=student.pk).update(**_restored(student, stored))
            StoredTranscript.objects.filter(pk__in=[each.pk for each in batch]).defer("terms").delete()
            if not record.transcripts.exists():
                announce_transcripts(record.programme)


def _restored(student: ProgrammeStudent, stored: StoredTranscript) -> dict[str, object]:
    edited = {name for name in EDITABLE if getattr(student, name) != getattr(stored, name)}
    return {name: value for name, value in (stored.replaced or NO_TRANSCRIPT).items() if name not in edited}
