"""Record who did what to whom."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar
from uuid import UUID

from eduadapt.accounts.models import AuditEntry, Learner, User

Action = AuditEntry.Action
Subject = User | Learner | None
AnyView = TypeVar("AnyView", bound=Callable[..., object])

unlogged_views: set[Callable[..., object]] = set()


class Place(Protocol):
    """A course, which this layer cannot import."""

    @property
    def pk(self) -> UUID: ...

    @property
    def title(self) -> str: ...


def record(
    actor: User | None, action: Action, subjects: Iterable[Subject], detail: str = "", *, course: Place | None = None
) -> None:
    """Write one entry for each subject. With no actor, the site itself acted. `detail` must name nobody else."""
    record_each(actor, action, [(subject, detail) for subject in subjects], course=course)


def record_each(
    actor: User | None, action: Action, details: list[tuple[Subject, str]], *, course: Place | None = None
) -> None:
    learners = [subject for subject, _detail in details if isinstance(subject, Learner)]
    accounts = User.objects.only("username").in_bulk({each.user_id for each in learners if each.user_id})
    entries = []
    for subject, detail in details:
        account = accounts.get(subject.user_id) if isinstance(subject, Learner) else subject
        entries.append(
            AuditEntry(
                action=action,
                actor=actor,
                actor_name=actor.username if actor else "",
                subject=account,
                subject_name=account.username if account else "",
                learner=subject if isinstance(subject, Learner) and not account else None,
                course_id=course.pk if course else None,
                course_title=course.title if course else "",
                detail=detail,
            )
        )
    AuditEntry.objects.bulk_create(entries)


def unlogged_download(view: AnyView) -> AnyView:
    """For a view whose file holds nothing about students, or that writes its own entry. It goes outermost."""
    unlogged_views.add(view)
    return view
