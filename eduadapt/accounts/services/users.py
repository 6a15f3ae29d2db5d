"""Make and change accounts."""

from typing import Any

from django.db import transaction

from eduadapt.accounts.models import Learner, SiteSettings, User
from eduadapt.accounts.services import audit, codes, identities, throttle

ROLE_FIELDS = ("is_teacher", "is_staff", "is_superuser")


@transaction.atomic
def register(
    *, username: str, name: str, password: str | None = None, identity: identities.Identity | None = None, **roles: Any
) -> User:
    user = User.objects.create_user(username, password=password, name=name, **roles)
    audit.record(user, audit.Action.ACCOUNT_MADE, [user], ", ".join(role for role in ROLE_FIELDS if roles.get(role)))
    if identity:
        identities.connect(user, identity)
    return user


@transaction.atomic
def make_teacher(administrator: User, *, username: str, name: str) -> User:
    teacher = User.objects.create_user(username, name=name, is_teacher=True)
    audit.record(administrator, audit.Action.ACCOUNT_MADE, [teacher], "Teacher")
    codes.issue_codes(administrator, [teacher])
    return teacher


@transaction.atomic
def change_account(actor: User, user: User, **fields: Any) -> None:
    """Store these fields, auditing those that differ. A learner's name follows its account's."""
    stored = User.objects.filter(pk=user.pk)
    before = stored.values(*fields).get()
    changes = [f"{field}: {before[field]} → {value}" for field, value in fields.items() if before[field] != value]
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
    audit.record(administrator, audit.Action.SETTING_CHANGED, [None], f"self_registration: {allowed}")


def learner_of(user: User) -> Learner:
    return Learner.objects.get_or_create(user=user, defaults={"name": user.get_full_name()})[0]
