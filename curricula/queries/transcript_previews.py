"""What an adviser is told of a file of transcripts before confirming it."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from curricula.estimates import Outcome
from curricula.models import Programme
from curricula.queries.records import EntryReader
from curricula.queries.transcript_changes import StudentChange
from curricula.queries.transcript_imports import unknown_subjects
from curricula.transcripts import Line, TranscriptFile

LISTED = 50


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
