"""GPAs, who is off track, and which subjects are failed most."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from curricula.estimates import Entry, Grading, History, Outcome, Status, Transcript
from curricula.models import Programme, ProgrammeStudent, SubjectTally
from curricula.queries.programmes import rules_for

# The usual test of satisfactory progress.
LOWEST_PACE = 2 / 3


class Figures(NamedTuple):
    gpa: float | None
    pace: float | None


def figures_of(programme: Programme, transcripts: Sequence[tuple[int, Sequence[Entry]]]) -> list[Figures]:
    """For each pair of an entry year and a student's entries, under that year's rule for retakes."""
    places = defaultdict[Grading, list[int]](list)
    for place, (year, _entries) in enumerate(transcripts):
        places[rules_for(programme, year).grading].append(place)
    gpas: dict[int, float] = {}
    for grading, its in places.items():
        history = History.of((Transcript(transcripts[place][1]) for place in its), grading)
        gpas.update(zip(its, history.final_gpa.tolist(), strict=True))
    return [
        Figures(None if math.isnan(gpas[place]) else round(gpas[place], 6), _pace(entries))
        for place, (_year, entries) in enumerate(transcripts)
    ]


def _pace(entries: Sequence[Entry]) -> float | None:
    credits = [0.0] * len(Outcome)
    for entry in entries:
        credits[entry.outcome] += entry.credits
    attempted = credits[Outcome.PASSED] + credits[Outcome.FAILED]
    return round(credits[Outcome.PASSED] / attempted, 6) if attempted else None


def lowest_gpa(programme: Programme) -> float:
    return max(programme.pass_mark, (programme.lowest_points + programme.highest_points) / 2)


def off_track(programme: Programme) -> QuerySet[ProgrammeStudent]:
    behind = Q(gpa__lt=lowest_gpa(programme)) | Q(pace__lt=LOWEST_PACE)
    return programme.students.filter(behind, status=Status.STUDYING).order_by("gpa", "pace")


def most_failed(programme: Programme) -> QuerySet[SubjectTally]:
    tallies = SubjectTally.objects.filter(subject__programme=programme, failures__gt=0)
    return tallies.select_related("subject").order_by("-failures", "attempts", "subject__code")
