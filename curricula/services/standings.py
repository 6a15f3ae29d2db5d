"""Keep what is worked out from transcripts up to date."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import chain
from operator import attrgetter

from curricula.estimates import Outcome
from curricula.models import Programme, ProgrammeStudent, SubjectTally
from curricula.queries.records import BATCH, EntryReader
from curricula.queries.standings import figures_of
from curricula.queries.transcript_imports import TALLY
from curricula.services.plans import request_recheck
from curricula.services.training import request_training
from eduadapt.jobs.services import request_job

Publishing = Callable[[], AbstractContextManager[object]]
TALLIED = ("pk", "transcript", "transcript__terms", "entry_year", "first_season", "gpa", "pace")


def announce_transcripts(programme: Programme) -> None:
    request_tally(programme)
    request_training(programme)
    request_recheck(programme)


def request_tally(programme: Programme) -> None:
    """GPAs depend on the rule for retakes, and failures on the pass mark, so a change of rules asks for this too."""
    if programme.students.exists() or SubjectTally.objects.filter(subject__programme=programme).exists():
        request_job(TALLY, str(programme.pk))


def tally(programme: Programme, publishing: Publishing) -> None:
    reader, ended = EntryReader(programme), Counter[tuple[str, Outcome]]()
    ids = list(programme.students.exclude(transcript=None).values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = ProgrammeStudent.objects.filter(pk__in=ids[start : start + BATCH])
        students = list(batch.values_list(*TALLIED, named=True))
        entries = [
            reader.entries(each.transcript__terms or [], each.entry_year, each.first_season) for each in students
        ]
        ended.update(map(attrgetter("subject", "outcome"), chain.from_iterable(entries)))
        figures = figures_of(programme, [(each.entry_year, its) for each, its in zip(students, entries, strict=True)])
        with publishing():
            for student, its in zip(students, figures, strict=True):
                if (student.gpa, student.pace) != its:
                    # An import may have brought a newer transcript meanwhile.
                    ProgrammeStudent.objects.filter(pk=student.pk, transcript=student.transcript).update(
                        **its._asdict()
                    )
    tallies = [
        SubjectTally(subject_id=pk, attempts=failures + ended[code, Outcome.PASSED], failures=failures)
        for code, pk in programme.subjects.values_list("code", "pk")
        if (failures := ended[code, Outcome.FAILED])
    ]
    with publishing():
        SubjectTally.objects.filter(subject__programme=programme).delete()
        SubjectTally.objects.bulk_create(tallies)
