"""Join a student's record to an account. Nothing does so by itself: an adviser confirms it, or hands out a code."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from curricula.models import ClaimCode, ProgrammeStudent
from curricula.queries.student_accounts import code_digest, code_text
from eduadapt.accounts.models import ExternalId, Learner, User
from eduadapt.accounts.services import audit
from eduadapt.accounts.services.codes import FIRST_CODE_LASTS
from eduadapt.accounts.services.users import learner_of


@transaction.atomic
def link(actor: User, student: ProgrammeStudent, account: User) -> None:
    """From now on no teacher can reset the account's password, since it has an id from another source than a roster."""
    current = ProgrammeStudent.objects.select_for_update().get(pk=student.pk)
    if current.learner.user_id is not None:
        raise ValidationError(_("This record already belongs to an account."))
    if student.programme.students.filter(learner__user=account).exists():
        raise ValidationError(_("This account already has a record in this programme."))
    _move(current, learner_of(account))
    ExternalId.objects.create(learner=current.learner, source=student.id_source, value=student.number_key)
    ClaimCode.objects.filter(student=student).delete()
    student.learner = current.learner
    # Without the number, which is somebody else's if this is a mistake.
    audit.record(actor, audit.Action.ACCOUNT_CHANGED, [account], f"{student.programme}: joined to a transcript")


@transaction.atomic
def unlink(adviser: User, student: ProgrammeStudent) -> None:
    account = student.learner.user
    _move(student, Learner.objects.create(name=student.name or student.number))
    if account:
        detail = f"{student.programme}: account and transcript parted"
        audit.record(adviser, audit.Action.ACCOUNT_CHANGED, [account, student.learner], detail)


def _move(student: ProgrammeStudent, learner: Learner) -> None:
    old, student.learner = student.learner, learner
    student.save(update_fields=["learner"])
    old.external_ids.filter(source=student.id_source).delete()
    # A learner whose account is gone may still have results in courses.
    if not (old.user_id or old.enrolments.exists() or old.programme_places.exists()):
        old.delete()


def issue_claim_codes(adviser: User, students: Iterable[ProgrammeStudent]) -> None:
    """Each replaces any code that the student had."""
    expires_at = timezone.now() + FIRST_CODE_LASTS
    codes = [ClaimCode(student=student, issued_by=adviser, expires_at=expires_at) for student in students]
    for code in codes:
        code.digest = code_digest(code_text(code))
    fields = ["issued_by", "seed", "digest", "expires_at"]
    ClaimCode.objects.bulk_create(codes, update_conflicts=True, unique_fields=["student"], update_fields=fields)
