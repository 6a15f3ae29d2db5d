"""Make and change accounts."""

from typing import Any

from django.db import transaction

from eduadapt.accounts.models import Learner, SiteSettings, User
from eduadapt.accounts.services import audit, codes, identities, throttle

ROLE_FIELDS = ("is_teacher", "is_staff", "is_superuser")
# As the audit log says them.
WORDS = {"is_teacher": "Teacher", "is_superuser": "Administrator", "is_active": "May sign in"}


@transaction.atomic
def register(
    *, username: str, name: str, password: str | None = None, identity: identities.Identity | None = None, **roles: Any
) -> User:
    user = User.objects.create_user(username, password=password, name=name, **roles)
    audit.record(
        user,
        audit.Action.ACCOUNT_MADE,
        [user],
        ", ".join(WORDS[role] for role in roles if roles[role] and role in WORDS),
    )
    if identity:
        identities.connect(user, identity)
    return user


@transaction.atomic
def make_account(administrator: User, *, username: str, name: str, is_teacher: bool) -> User:
    user = User.objects.create_user(username, name=name, is_teacher=is_teacher)
    audit.record(administrator, audit.Action.ACCOUNT_MADE, [user], WORDS["is_teacher"] if is_teacher else "")
    codes.issue_codes(administrator, [user])
    return user


@transaction.atomic
def change_account(actor: User, user: User, **fields: Any) -> None:
    """Store these fields, auditing those that differ. A learner's name follows its account's."""
    stored = User.objects.filter(pk=user.pk)
    before = stored.values(*fields).get()
    changes = [
        f"{WORDS.get(field, field)}: {_said(before[field])} → {_said(value)}"
        for field, value in fields.items()
        if before[field] != value
    ]
    if not changes:
        return
    stored.update(**fields)
    if fields.get("name"):
        Learner.objects.filter(user=user).update(name=fields["name"])
    is_role = any(before[field] != fields[field] for field in fields.keys() & ROLE_FIELDS)
    audit.record(
        actor, audit.Action.ROLE_CHANGED if is_role else audit.Action.ACCOUNT_CHANGED, [user], "; ".join(changes)
    )


@transaction.atomic
def change_password(user: User, password: str, detail: str = "") -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    user.sign_in_codes.all().delete()
    throttle.forget_wrong_passwords(user.username)
    audit.record(user, audit.Action.PASSWORD_CHANGED, [user], detail)


@transaction.atomic
def allow_self_registration(administrator: User, *, allowed: bool) -> None:
    SiteSettings.objects.update_or_create(pk=1, defaults={"self_registration": allowed})
    audit.record(administrator, audit.Action.SETTING_CHANGED, [None], f"Anyone may make an account: {_said(allowed)}")


def _said(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def learner_of(user: User) -> Learner:
    return Learner.objects.get_or_create(user=user, defaults={"name": user.get_full_name()})[0]
