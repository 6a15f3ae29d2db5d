"""What a file of transcripts would change. The preview and the import both walk this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from curricula.estimates import Outcome, Status
from curricula.models import Programme, ProgrammeStudent, Subject, TranscriptImport
from curricula.queries.access import programmes_advised
from curricula.queries.programmes import rules_for
from curricula.queries.records import BATCH, EntryReader
from curricula.rules import LAST_TERM
from curricula.transcripts import Line, Mark, StudentLines, Term, TranscriptFile, number_key, read_transcripts
from curricula.transcripts.numbering import Seasons
from curricula.transcripts.stored import Merged, merge, unpack
from eduadapt.courses.names import are_alike
from eduadapt.courses.queries.access import Visitor
from eduadapt.tables import PROBLEMS_LISTED, TableError, problem, quoted
from eduadapt.tables.errors import refusal

PREVIEW, IMPORT, TALLY = "curricula.preview_transcripts", "curricula.import_transcripts", "curricula.tally"
LISTED = 50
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


@dataclass
class Preview:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    added: int = 0
    corrected: int = 0
    lack_status: int = 0
    lack_year: int = 0
    may_have_graduated: bool = False
    unknown: int = 0
    odd_term_row: int | None = None  # the first with a term that the calendar lacks
    subjects: list[Any] = field(default_factory=list)  # the first that are unknown
    corrections: list[dict[str, Any]] = field(default_factory=list)  # likewise
    unread_sheets: list[str] = field(default_factory=list)


def import_for_adviser(user: Visitor, import_id: UUID) -> TranscriptImport:
    imports = TranscriptImport.objects.filter(programme__in=programmes_advised(user))
    return get_object_or_404(imports.select_related("programme"), pk=import_id)


def can_undo(record: TranscriptImport) -> bool:
    """Each import builds on the one before, so only the newest can be taken back, and only while none waits."""
    if record.published_at is None or record.undone_at:
        return False
    others = record.programme.transcript_imports.filter(undone_at=None).exclude(confirmed_at=None)
    return not others.filter(Q(published_at=None) | Q(published_at__gt=record.published_at)).exists()


def read_import(record: TranscriptImport) -> TranscriptFile:
    """Raises `TableError`."""
    programme, scale = record.programme, record.programme.scale
    if not default_storage.exists(record.path):
        raise refusal(record.filename, _("The file is no longer kept. Upload it again."))
    points = {"WF": scale.lowest} | dict(scale.grades)
    grades = {grade: Mark(worth, scale.outcome(worth)) for grade, worth in points.items()}
    credits = {code: rule.credits for code, rule in rules_for(programme).subjects.items()}
    with default_storage.open(record.path) as file:
        found = read_transcripts(file.read(), record.filename, grades, credits)
    if problems := sorted(_problems(programme, found)):
        raise TableError([problem(record.filename, cause, row=row) for row, cause in problems[:PROBLEMS_LISTED]])
    return found


def _problems(programme: Programme, found: TranscriptFile) -> Iterator[tuple[int, str]]:
    ends = {"lowest": programme.lowest_points, "highest": programme.highest_points}
    marks = {line.mark: line.row for each in found.students[::-1] for line in each.lines[::-1]}
    for (points, _outcome), row in marks.items():
        if points is not None and not ends["lowest"] <= points <= ends["highest"]:
            cause = _("%(points)g is off this programme's scale of %(lowest)g to %(highest)g.")
            yield row, cause % (ends | {"points": points})
    for code, subject in found.subjects.items():
        if len(code) > _longest(Subject, "code"):
            yield subject.row, _("%(cell)s is too long for a subject's code.") % {"cell": quoted(subject.code)}
    rows: dict[str, int] = {}
    for each in found.students:
        row = each.student.row.number
        if not each.number:
            yield row, _("This student has no number. Give one, in a column headed “Student number”.")
        elif len(each.number) > _longest(ProgrammeStudent, "number"):
            yield row, _("%(cell)s is too long for a student number.") % {"cell": quoted(each.number)}
        elif (first := rows.setdefault(number_key(each.number), row)) != row:
            yield row, _("The student in row %(row)d has this number too.") % {"row": first}


def _longest(model: type[Subject | ProgrammeStudent], name: str) -> int:
    return int(model._meta.get_field(name).max_length)  # type: ignore[union-attr, arg-type]


def unknown_subjects(programme: Programme, found: TranscriptFile) -> list[str]:
    known = set(programme.subjects.values_list("code", flat=True))
    return [code for code in found.subjects if code not in known]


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
        "name": (student and student.name) or given.name[: _longest(ProgrammeStudent, "name")],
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


def start_preview(programme: Programme, found: TranscriptFile) -> Preview:
    unknown, seasons = unknown_subjects(programme, found), EntryReader(programme).seasons
    terms = {line.term: line.row for each in found.students[::-1] for line in each.lines[::-1]}
    return Preview(
        unknown=len(unknown),
        subjects=[found.subjects[code] for code in unknown[:LISTED]],
        odd_term_row=min((row for term, row in terms.items() if term and seasons.lacks(term)), default=None),
        unread_sheets=list(found.unread_sheets),
    )


def count_into(preview: Preview, changes: list[StudentChange]) -> None:
    for change in changes:
        preview.new += change.student is None
        preview.changed += change.student is not None and change.is_change
        preview.unchanged += not change.is_change
        preview.added += change.merged.added
        preview.corrected += len(change.merged.corrected)
        preview.lack_status += change.lacks_status
        preview.lack_year += change.lacks_year
        preview.may_have_graduated |= change.lacks_status and not change.given.only_not_graduated
        for old, new in change.merged.corrected:
            # A first grade for a subject in progress is no surprise, and would crowd out the others.
            if old.mark.outcome != Outcome.PLANNED and len(preview.corrections) < LISTED:
                about = {"row": new.row, "student": change.given.number, "subject": new.subject}
                preview.corrections.append(about | {"old": _described(old), "new": _described(new)})


def _described(line: Line) -> str:
    points = "" if line.mark.points is None else f"{line.mark.points:g}"
    grade = f"{line.grade} ({points})" if line.grade and points and line.grade != points else line.grade or points
    return _("%(grade)s, %(credits)g credits") % {"grade": grade or "–", "credits": line.credits}
