"""An import of transcripts: its jobs, who may see it, and its file, checked against the programme."""

from collections.abc import Iterator
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from curricula.models import Programme, ProgrammeStudent, Subject, TranscriptImport
from curricula.queries.access import programmes_advised
from curricula.queries.programmes import rules_for
from curricula.transcripts import Mark, TranscriptFile, number_key, read_transcripts
from eduadapt.courses.queries.access import Visitor
from eduadapt.tables import PROBLEMS_LISTED, TableError, problem, quoted
from eduadapt.tables.errors import refusal

PREVIEW, IMPORT, TALLY = "curricula.preview_transcripts", "curricula.import_transcripts", "curricula.tally"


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
        if len(code) > longest(Subject, "code"):
            yield subject.row, _("%(cell)s is too long for a subject's code.") % {"cell": quoted(subject.code)}
    rows: dict[str, int] = {}
    for each in found.students:
        row = each.student.row.number
        if not each.number:
            yield row, _("This student has no number. Give one, in a column headed “Student number”.")
        elif len(each.number) > longest(ProgrammeStudent, "number"):
            yield row, _("%(cell)s is too long for a student number.") % {"cell": quoted(each.number)}
        elif (first := rows.setdefault(number_key(each.number), row)) != row:
            yield row, _("The student in row %(row)d has this number too.") % {"row": first}


def longest(model: type[Subject | ProgrammeStudent], name: str) -> int:
    return int(model._meta.get_field(name).max_length)  # type: ignore[union-attr, arg-type]


def unknown_subjects(programme: Programme, found: TranscriptFile) -> list[str]:
    known = set(programme.subjects.values_list("code", flat=True))
    return [code for code in found.subjects if code not in known]
