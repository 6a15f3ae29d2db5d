"""What a series of studies is analysed from, for the nightly catch-up."""

from uuid import UUID

from eduadapt.courses.models import Result
from eduadapt.jobs.stamps import Fitted, tally
from sequences.models import Allocation, ImportedScore, Study, TraitValue


def _summary(subject: UUID) -> object:
    studies = Study.objects.filter(series=subject)
    tests = list(studies.order_by("pk").values_list("pretest", "posttest"))
    return (
        tests,
        tally(Allocation.objects.filter(study__in=studies), "created_at"),
        tally(Result.objects.filter(activity__in=[test for pair in tests for test in pair if test]), "pk"),
        tally(ImportedScore.objects.filter(study__in=studies), "pk"),
        tally(TraitValue.objects.filter(trait__studies__in=studies), "pk"),
    )


FINDINGS = Fitted(lambda: Study.objects.exclude(allocations=None).values_list("series", flat=True).distinct(), _summary)
