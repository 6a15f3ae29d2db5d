"""Changes on the board. Each says in words what it did.

A change names a subject and where it should end up, so it can be sent twice, or from a tab that is out of date.
What only makes sense for the plan as it was seen, such as undoing, names that version.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from curricula import rules
from curricula.models import Plan
from curricula.queries.plan_wording import word_differences
from curricula.queries.planning import Planning
from curricula.services.plans import recheck, writing
from eduadapt.limits import MAX_PLAN_SUBJECTS

UNDO_STEPS = 20


@contextmanager
def _editing(plan: Plan, planning: Planning) -> Iterator[None]:
    with writing(plan, planning):
        before = [dict(plan.terms), list(plan.pins), list(plan.unplaced)]
        yield
        if len(plan.terms) > max(MAX_PLAN_SUBJECTS, len(before[0])):
            raise ValidationError(_("A plan holds at most %(most)d subjects.") % {"most": MAX_PLAN_SUBJECTS})
        if before != [plan.terms, plan.pins, plan.unplaced]:
            plan.earlier, plan.version = [*plan.earlier, before][-UNDO_STEPS:], plan.version + 1


def _expect(plan: Plan, version: int) -> None:
    if plan.version != version:
        raise ValidationError(_("The plan has changed meanwhile, so that was not done. This is how it stands now."))


def place(plan: Plan, planning: Planning, code: str, term: int | None) -> str:
    """Add or move a subject, whatever rules that breaks. With no term, a new one goes where it first fits."""
    with _editing(plan, planning):
        if code not in planning.rules.subjects and code not in plan.terms:
            raise ValidationError(_("%(subject)s is not a subject under your rules.") % {"subject": code})
        term = term or plan.terms.get(code) or planning.first_term_for(code, plan.content)
        if term < planning.record.next_term:
            raise ValidationError(_("%(term)s is on your transcript already.") % {"term": planning.term_name(term)})
        plan.terms[code] = term
    return _("%(subject)s is now in %(term)s.") % {
        "subject": planning.rules.title(code),
        "term": planning.term_name(term),
    }


def remove(plan: Plan, planning: Planning, code: str) -> str:
    with _editing(plan, planning):
        plan.terms.pop(code, None)
        plan.unplaced = [each for each in plan.unplaced if each != code]
    return _("%(subject)s is out of the plan.") % {"subject": planning.rules.title(code)}


def pin(plan: Plan, planning: Planning, code: str, *, is_pinned: bool) -> str:
    named = {"subject": planning.rules.title(code)}
    with _editing(plan, planning):
        if code not in plan.terms:
            raise ValidationError(_("%(subject)s is no longer in the plan.") % named)
        plan.pins = sorted({*plan.pins, code} if is_pinned else set(plan.pins) - {code})
    return (_("%(subject)s is pinned.") if is_pinned else _("%(subject)s is no longer pinned.")) % named


def apply_change(plan: Plan, planning: Planning, change: rules.Change, *, version: int) -> str:
    """Take a suggestion, which is valid only for the version that it was made for."""
    with _editing(plan, planning):
        _expect(plan, version)
        if any(code not in planning.rules.subjects for code in change.added):
            raise ValidationError(_("That suggestion no longer fits your rules."))
        before, plan.terms = plan.terms, dict(plan.content.changed(change).terms)
    return " ".join(word_differences(before, plan.terms, planning))


def fill(plan: Plan, planning: Planning) -> str:
    recheck(plan, planning)
    before, version = plan.content, plan.version
    # The search may take a moment, and on SQLite the lock would hold up every other writer.
    try:
        filled = rules.fill(planning.rules, planning.record, before).terms
    except rules.CannotFillError as error:
        reasons = " ".join(str(planning.word(problem)) for problem in error.problems[:2])
        raise ValidationError(_("The terms could not be filled. %(reasons)s") % {"reasons": reasons}) from None
    with _editing(plan, planning):
        if plan.terms != filled:
            _expect(plan, version)
        plan.terms, plan.unplaced = dict(filled), []
    added = len(filled.keys() - before.terms.keys())
    said = [ngettext("%d subject was added.", "%d subjects were added.", added) % added] if added else []
    kept = {code: term for code, term in filled.items() if code in before.terms}
    return " ".join(said + word_differences(before.terms, kept, planning)) or _("There was nothing left to fill.")


def clear(plan: Plan, planning: Planning, *, version: int) -> str:
    with _editing(plan, planning):
        _expect(plan, version)
        plan.terms = {code: plan.terms[code] for code in plan.pins}
    return _("Every subject that was not pinned is out of the plan.")


def undo(plan: Plan, planning: Planning, *, version: int) -> str:
    with writing(plan, planning):
        _expect(plan, version)
        if not plan.earlier:
            raise ValidationError(_("There is nothing to undo."))
        before = plan.terms
        plan.terms, plan.pins, plan.unplaced = plan.earlier.pop()
        plan.version += 1
    differences = word_differences(before, plan.terms, planning)
    return " ".join([_("The last change is undone."), *(differences if len(differences) <= 2 else [])])
