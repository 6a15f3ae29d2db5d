"""The conversation about a plan: the student sends it, and an adviser approves or returns it."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from curricula.models import Plan, PlanNote
from curricula.queries.planning import Planning
from curricula.queries.plans import is_own
from curricula.services.plans import writing
from eduadapt.accounts.models import User

Kind, State = PlanNote.Kind, Plan.State


def add_note(plan: Plan, planning: Planning, author: User, kind: str, *, note_id: UUID, text: str, seen: str) -> None:
    """`seen` is the digest of the plan on the author's page. A note that is sent twice is added once."""
    by_student = is_own(plan, author)
    with writing(plan, planning):
        earlier = PlanNote.objects.filter(pk=note_id).first()
        if earlier and (earlier.plan_id, earlier.kind, earlier.text) == (plan.pk, kind, text):
            return
        if kind in (Kind.APPROVED, Kind.RETURNED):
            _decide(plan, kind, seen)
        elif kind == Kind.SENT and plan.state not in (State.WAITING, State.APPROVED):
            plan.state, plan.sent_at = State.WAITING, timezone.now()
        elif kind == Kind.WITHDRAWN and plan.state == State.WAITING:
            plan.state = State.DRAFT if plan.approved_terms is None else State.LAPSED
        elif text:
            # Another tab may have sent the plan already, but these words are new.
            kind = Kind.COMMENT
        else:
            return
        note = PlanNote(plan=plan, author=author, kind=kind, text=text, is_new_to_student=not by_student)
        note.is_new_to_advisers = by_student and kind == Kind.COMMENT
        # After Back, a form that was sent once may come again with other words.
        note.pk = note.pk if earlier else note_id
        note.save(force_insert=True)


def _decide(plan: Plan, kind: str, seen: str) -> None:
    if plan.state == State.DRAFT:
        raise ValidationError(_("The student has taken this plan back."))
    if seen != plan.digest:
        raise ValidationError(_("The plan changed while you were reading. Look at it again, as it stands now."))
    if kind == Kind.APPROVED:
        plan.state, plan.approved_terms = State.APPROVED, dict(plan.terms)
    else:
        plan.state, plan.approved_terms = State.RETURNED, None


def mark_read(notes: Iterable[PlanNote], *, by_student: bool) -> None:
    flag = "is_new_to_student" if by_student else "is_new_to_advisers"
    if unread := [note.pk for note in notes if getattr(note, flag)]:
        PlanNote.objects.filter(pk__in=unread).update(**{flag: False})
