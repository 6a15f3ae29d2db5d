"""What a file of transcripts would change. The preview and the import both walk this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from curricula.estimates import Outcome, Status
from curricula.models import ProgrammeStudent, TranscriptImport
from curricula.queries.records import BATCH, EntryReader
from curricula.queries.transcript_imports import longest
from curricula.rules import LAST_TERM
from curricula.transcripts import Line, StudentLines, Term, TranscriptFile, number_key
from curricula.transcripts.numbering import Seasons
from curricula.transcripts.stored import Merged, merge, unpack
from eduadapt.courses.names import are_alike
from eduadapt.tables import TableError, problem, quoted

YEARS = range(1900, 2201)


@dataclass(frozen=True)
class Choices:
    """For new students about whom the file does not tell."""

    status: int = Status.STUDYING
    entry_year: int | None = None  # without one, their last term is taken to be in this academic year


@dataclass(frozen=True)
class StudentChange:
    given: StudentLines
    student: ProgrammeStudent | None  # None if they are new
    merged: Merged
    standing: dict[str, Any]  # their name, status, entry year and first season
    lacks_status: bool
    lacks_year: bool

    @property
    def is_change(self) -> bool:
        differs = any(getattr(self.student, name, None) != value for name, value in self.standing.items())
        return bool(differs or self.merged.added or self.merged.corrected)


def changes_in(record: TranscriptImport, found: TranscriptFile, choices: Choices) -> Iterator[list[StudentChange]]:
    """In batches. After the last, it raises `TableError` if some students' rows do not fit what is kept."""
    reader, problems = EntryReader(record.programme), []
    for start in range(0, len(found.students), BATCH):
        batch = {number_key(each.number): each for each in found.students[start : start + BATCH]}
        known = record.programme.students.filter(number_key__in=batch).select_related("transcript")
        students = {student.number_key: student for student in known}
        changes = []
        for key, given in batch.items():
            try:
                changes.append(_change(reader, given, students.get(key), choices))
            except ValueError as error:
                problems.append(problem(record.filename, str(error), row=given.student.row.number))
        yield changes
    if problems:
        raise TableError(problems)


def _change(
    reader: EntryReader, given: StudentLines, student: ProgrammeStudent | None, choices: Choices
) -> StudentChange:
    if student and student.name and given.name and not are_alike(student.name, given.name):
        cause = _("Here the number %(number)s belongs to %(name)s. If their name has changed, edit it on their page.")
        raise ValueError(cause % {"number": quoted(student.number), "name": quoted(student.name)})
    kept = unpack(student.transcript.terms) if student and student.transcript else []
    merged, seasons = merge(kept, given.lines), reader.seasons
    terms = sorted({line.term for line in merged.lines if line.term})
    if (terms and terms[0].kind != terms[-1].kind) or (kept and merged.added and _repeats(kept, given.lines, seasons)):
        raise ValueError(_("This student's terms were written in another way in an earlier file. Keep to that way."))

    status = None if given.only_not_graduated else given.status
    # A file that stops short of what is kept is from when they were still studying.
    is_outdated = status == Status.STUDYING and kept and terms and all(line.term != terms[-1] for line in given.lines)
    if student and (status is None or is_outdated):
        status = Status(student.status)
    elif status is None and any(line.mark.outcome == Outcome.PLANNED for line in given.lines):
        status = Status.STUDYING

    first = seasons.index(terms[0]) if terms else None
    start = (student.entry_year, student.first_season) if student else None
    if given.entry_year and (not start or start[0] != given.entry_year):
        start = given.entry_year, 0
    if first is not None:
        began = divmod(first, len(seasons))
        # Someone who was added by hand keeps their first term, since their plans count from it.
        start = min(start, began) if start and (student or start[0] != began[0]) else began
    lacks_year = start is None
    if start is None:
        studied = max(seasons.numbers(terms, 0, 0), default=1)
        start = choices.entry_year or seasons.year_of(timezone.localdate()) - (studied - 1) // len(seasons), 0
    if start[0] not in YEARS or max(seasons.numbers(terms, *start), default=1) > LAST_TERM:
        raise ValueError(_("This student's terms lie too far apart, or too far from today. Check their years."))
    standing = {
        "name": (student and student.name) or given.name[: longest(ProgrammeStudent, "name")],
        "status": choices.status if status is None else status,
        "entry_year": start[0],
        "first_season": start[1],
    }
    return StudentChange(given, student, merged, standing, status is None, lacks_year)


def _repeats(kept: list[Line], given: list[Line], seasons: Seasons) -> bool:
    """Whether a whole term comes again under another name, as “2024-08-26” for “Fall 2024”."""
    old, new = defaultdict[Term, set[object]](set), defaultdict[Term, set[object]](set)
    for by_term, lines in ((old, kept), (new, given)):
        for line in lines:
            if line.term and seasons.index(line.term) is not None:
                by_term[line.term].add((line.subject, line.mark))
    missing = [(seasons.index(term), old[term]) for term in old.keys() - new.keys()]
    return any((seasons.index(term), new[term]) in missing for term in new.keys() - old.keys())
