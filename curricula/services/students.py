"""What an adviser does to a student's place in a programme."""

from django.db import transaction
from django.utils import timezone

from curricula.models import Programme, ProgrammeStudent, Waiver
from curricula.services.plans import request_recheck
from curricula.services.standings import announce_transcripts
from curricula.services.student_accounts import unlink
from curricula.transcripts import number_key
from eduadapt.accounts.models import ExternalId, Learner, User


@transaction.atomic
def add_student(
    programme: Programme, *, number: str, name: str, entry_year: int, first_season: int = 0
) -> ProgrammeStudent:
    """With no transcript, and no account until `student_accounts.link` gives them one."""
    return programme.students.create(
        learner=Learner.objects.create(name=name or number),
        number=number,
        number_key=number_key(number),
        name=name,
        entry_year=entry_year,
        first_season=first_season,
    )


@transaction.atomic
def change_student(student: ProgrammeStudent, fields: list[str]) -> None:
    """Store these fields, which are set already."""
    student.number_key = number_key(student.number)
    student.save(update_fields=[*fields, "number_key"])
    Learner.objects.filter(pk=student.learner_id, user=None).update(name=student.name or student.number)
    ExternalId.objects.filter(learner=student.learner_id, source=student.id_source).update(value=student.number_key)
    if set(fields) - {"name", "number"}:
        announce_transcripts(student.programme)


@transaction.atomic
def remove_student(adviser: User, student: ProgrammeStudent) -> None:
    """With their transcripts, waivers and plans. An account stays, with whatever it has in courses."""
    unlink(adviser, student)
    student.learner.delete()
    announce_transcripts(student.programme)


@transaction.atomic
def grant_waiver(
    adviser: User, student: ProgrammeStudent, *, kind: str, subject: str, reason: str, substitute: str = ""
) -> Waiver:
    request_recheck(student.programme)
    return student.waivers.create(granted_by=adviser, kind=kind, subject=subject, substitute=substitute, reason=reason)


@transaction.atomic
def withdraw_waiver(adviser: User, waiver: Waiver) -> None:
    Waiver.objects.filter(pk=waiver.pk, withdrawn_at=None).update(withdrawn_by=adviser, withdrawn_at=timezone.now())
    request_recheck(waiver.student.programme)
