"""Students of programmes, and what their transcripts say. Whatever a user may not see does not exist for them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from curricula.estimates import Entry, Profile, Status, Transcript
from curricula.models import Programme, ProgrammeStudent, Waiver
from curricula.queries.access import programmes_advised
from curricula.queries.programmes import season_months, term_name
from curricula.rules import Record
from curricula.transcripts.numbering import Seasons
from curricula.transcripts.stored import OUTCOMES, Packed
from curricula.transcripts.terms import Term
from eduadapt.courses.queries.access import Visitor

BATCH = 500


def places_of(user: Visitor) -> QuerySet[ProgrammeStudent]:
    """The user's own places in programmes."""
    return ProgrammeStudent.objects.filter(learner__user=user.pk or -1).select_related("programme")


def students_advised(user: Visitor) -> QuerySet[ProgrammeStudent]:
    return ProgrammeStudent.objects.filter(programme__in=programmes_advised(user)).select_related("programme")


def student_for_self(user: Visitor, student_id: UUID) -> ProgrammeStudent:
    return get_object_or_404(places_of(user).select_related("transcript"), pk=student_id)


def student_for_adviser(user: Visitor, student_id: UUID) -> ProgrammeStudent:
    return get_object_or_404(students_advised(user).select_related("transcript", "learner__user"), pk=student_id)


def record_of(student: ProgrammeStudent) -> Record:
    """For many students, select their `programme` and `transcript`, and prefetch their `waivers`."""
    waivers = [each for each in student.waivers.all() if each.withdrawn_at is None]
    packed = student.transcript.terms if student.transcript else []
    return Record(
        EntryReader(student.programme).entries(packed, student.entry_year, student.first_season),
        waived=frozenset(each.subject for each in waivers if each.kind == Waiver.Kind.WAIVED),
        substitutions={each.subject: each.substitute for each in waivers if each.kind == Waiver.Kind.SUBSTITUTED},
        permitted=frozenset(each.subject for each in waivers if each.kind == Waiver.Kind.PERMITTED),
        first_season=student.first_season,
        first_open_term=student.first_open_term,
    )


def term_namer(student: ProgrammeStudent) -> Callable[[int], str]:
    """Names the student's own term 1, 2, 3..."""
    return partial(term_name, student.programme.calendar, student.entry_year, first_season=student.first_season)


def history_of(programme: Programme, profiles: Mapping[UUID, Profile] | None = None) -> Iterator[Transcript]:
    """Every transcript, streamed in the order of the student numbers. `profiles` are by the learner's id."""
    reader = EntryReader(programme)
    rows = programme.students.exclude(transcript=None).order_by("number_key")
    fields = ("learner", "status", "transcript__terms", "entry_year", "first_season")
    for learner, status, packed, year, season in rows.values_list(*fields).iterator(BATCH):
        yield Transcript(reader.entries(packed, year, season), Status(status), (profiles or {}).get(learner))


class EntryReader:
    """Terms are numbered, and passes told from failures, by the programme's calendar and scale as they are now."""

    def __init__(self, programme: Programme) -> None:
        self.seasons, scale = Seasons.of(season_months(programme.calendar)), programme.scale
        self._outcome = cache(lambda points, stored: OUTCOMES[stored] if points is None else scale.outcome(points))

    def entries(self, packed: Packed, entry_year: int, first_season: int) -> list[Entry]:
        """In the order in which they are stored. Transfer credit is in term 0."""
        numbers = iter(self.seasons.numbers([Term(*term) for term, _ in packed if term], entry_year, first_season))
        return [
            Entry(number, subject, credits, points, self._outcome(points, outcome))
            for term, rows in packed
            for number in [next(numbers) if term else 0]
            for subject, credits, _grade, points, outcome in rows
        ]
