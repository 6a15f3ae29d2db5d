"""What programmes and storyboards store about people."""

from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from curricula.models import Programme, StoredTranscript, TranscriptImport
from curricula.queries.transcript_imports import IMPORT
from curricula.services.standings import request_tally
from curricula.services.transcripts import forget_old_files
from curricula.transcripts.stored import unpack
from eduadapt.accounts.personal.people import Person
from eduadapt.jobs.queries import latest_job
from eduadapt.registry import Personal, declare_personal, erasure_listeners


def _transcript(transcript: StoredTranscript, is_own: bool) -> dict[str, object]:
    return {
        "lines": [
            {"term": line.term and line.term._asdict(), "subject": line.subject, "credits": line.credits}
            | {"grade": line.grade, "points": line.mark.points, "outcome": line.mark.outcome.name.lower()}
            for line in unpack(transcript.terms)
        ]
    }


declare_personal(
    "curricula",
    nobody="ElectiveGroup EntryYear EstimateVersion Estimator Listing"
    " Storyboard StoryboardVersion Subject SubjectTally",
    Programme=Personal(by="advisers", title=_("programmes advised")),
    ProgrammeStudent=Personal(
        by="learner",
        secret="transcript",
        place="programme__title",
        found_by="name number number_key",
        describe=lambda student, is_own: {"status": student.get_status_display()},
        title=_("places in programmes"),
    ),
    StoredTranscript=Personal(
        by="student",
        secret="source terms",
        shown=lambda person: Q(source__published_at__isnull=False),
        describe=_transcript,
        title=_("transcripts"),
    ),
    StudentProfile=Personal(by="student", title=_("strengths")),
    Plan=Personal(by="student", secret="basis"),
    PlanNote=Personal(by="plan author"),
    Waiver=Personal(by="student granted_by withdrawn_by", title=_("exceptions to rules")),
    ClaimCode=Personal(by="student", along="issued_by", secret="seed digest", title=_("codes for transcripts")),
    TranscriptImport=Personal(by="user", names_in="filename"),
    Walk=Personal(by="learner", title=_("walks through storyboards")),
)


def _clear_programmes(person: Person) -> None:
    """The estimates follow by themselves, as after any removal of a student."""
    forget_old_files()
    for programme in Programme.objects.filter(students__learner__in=person.learner_ids):
        if (job := latest_job(IMPORT, str(programme.pk))) and job.is_pending:
            raise ValidationError(_("Transcripts of their programme are being imported. Try again when that is done."))
        for record in TranscriptImport.objects.filter(programme=programme, published_at=None):
            transaction.on_commit(partial(default_storage.delete, record.path))
            record.delete()
        request_tally(programme)


erasure_listeners.append(_clear_programmes)
