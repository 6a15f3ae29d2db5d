"""Record who did what to whose account."""

from collections.abc import Iterable

from eduadapt.accounts.models import AuditEntry, User

Action = AuditEntry.Action


def record(actor: User, action: Action, subjects: Iterable[User | None], detail: str = "") -> None:
    AuditEntry.objects.bulk_create(
        AuditEntry(
            action=action,
            actor=actor,
            actor_name=actor.username,
            subject=subject,
            subject_name=subject.username if subject else "",
            detail=detail,
        )
        for subject in subjects
    )
