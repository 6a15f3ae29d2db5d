"""Students as their advisers list and read them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from curricula.estimates import Entry, Outcome, Retake, Status
from curricula.models import Plan, Programme, ProgrammeStudent
from curricula.queries.plans import SHARED, plans_to_review, plans_with_news, plans_with_problems
from curricula.queries.records import EntryReader, term_namer
from curricula.queries.standings import off_track
from curricula.queries.student_accounts import without_accounts
from curricula.rules import Record, RuleBook
from curricula.transcripts import Line, number_key
from curricula.transcripts.stored import unpack


class ShownEntry(NamedTuple):
    entry: Entry
    name: str
    grade: str
    note: str
    key: str


@dataclass
class ShownTerm:
    name: str
    entries: list[ShownEntry] = field(default_factory=list)


def students_matching(programme: Programme, show: str, search: str) -> QuerySet[ProgrammeStudent]:
    students = programme.students.order_by("status", "name", "number")
    lists = {status.name.lower(): students.filter(status=status) for status in Status}
    students = (lists | {"off_track": off_track(programme), "no_account": without_accounts(programme)}).get(
        show, students
    )
    for word in search.split()[:5]:
        students = students.filter(Q(name__icontains=word) | Q(number__icontains=word) | Q(number_key=number_key(word)))
    return students


def plans_for_attention(programme: Programme) -> tuple[QuerySet[Plan], QuerySet[Plan]]:
    """Those that wait for review, and the others that have problems or news."""
    # So that the database starts from the few plans, and not from every student.
    sent = Q(pk__in=Plan.objects.filter(SHARED).values("pk"))
    others = (plans_with_problems(programme) | plans_with_news(programme)).exclude(state=Plan.State.WAITING)
    return plans_to_review(programme).filter(sent), others.filter(sent)


def transcript_by_term(student: ProgrammeStudent, rules: RuleBook, record: Record) -> list[ShownTerm]:
    codes = {entry.subject for entry in record.entries}
    names = dict(student.programme.subjects.filter(code__in=codes).values_list("code", "name"))
    notes = {
        Outcome.PLANNED: _("In progress"),
        Outcome.FAILED: _("Failed"),
        Outcome.UNGRADED: _("No credit"),
    }
    # A pass with no points, or transfer credit, takes no grade out of the GPA.
    counted = Record([entry for entry in record.entries if entry.counts]).counted(rules.retake)
    name_of, terms = term_namer(student), dict[int, ShownTerm]()
    for entry, (key, line) in zip(record.entries, rows_by_key(student).items(), strict=True):
        said = [notes[entry.outcome]] if entry.outcome in notes else []
        if rules.retake != Retake.ALL and entry.points is not None and counted.get(entry.subject, entry) is not entry:
            said.append(_("Another attempt counts"))
        term = terms.setdefault(entry.term, ShownTerm(name_of(entry.term) if entry.term else _("Transfer credit")))
        term.entries.append(ShownEntry(entry, names.get(entry.subject, ""), line.grade, ". ".join(said), key))
    return list(terms.values())


def first_dated_term(student: ProgrammeStudent) -> tuple[int, int] | None:
    """Its academic year and season."""
    seasons, term = (
        EntryReader(student.programme).seasons,
        next((each.term for each in _lines(student) if each.term), None),
    )
    index = seasons.index(term) if term else None
    return None if index is None else divmod(index, len(seasons))


def rows_by_key(student: ProgrammeStudent) -> dict[str, Line]:
    """A key names the transcript too, so that a stale page cannot point at another row."""
    return {f"{student.transcript_id}-{place}": line for place, line in enumerate(_lines(student))}


def _lines(student: ProgrammeStudent) -> list[Line]:
    return unpack(student.transcript.terms) if student.transcript else []
