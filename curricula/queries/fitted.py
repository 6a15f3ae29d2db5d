"""What a programme's estimates are learned from, for the nightly catch-up."""

from uuid import UUID

from curricula.models import ProgrammeStudent, StudentProfile, TranscriptImport
from eduadapt.jobs.stamps import Fitted, tally


def _summary(subject: UUID) -> object:
    return (
        tally(ProgrammeStudent.objects.filter(programme=subject)),
        tally(TranscriptImport.objects.filter(programme=subject).exclude(published_at=None), "published_at"),
        tally(StudentProfile.objects.filter(student__programme=subject)),
    )


ESTIMATES = Fitted(lambda: ProgrammeStudent.objects.order_by().values_list("programme", flat=True).distinct(), _summary)
