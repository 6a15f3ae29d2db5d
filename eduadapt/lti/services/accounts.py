"""The account behind a platform's person. Only the platform's own id finds one: never a name or an e-mail address."""

from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from lti_tool.models import LtiRegistration, LtiUser

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.accounts.services.usernames import username_stem
from eduadapt.accounts.services.users import change_account
from eduadapt.accounts.typed_codes import ALPHABET
from eduadapt.lti.claims import Member, Role


@transaction.atomic
def identities(platform: LtiRegistration, members: Sequence[Member]) -> dict[str, LtiUser]:
    """By the platform's id, each with its account. A new account has no password and no address to reset one by."""
    by_sub = {member.sub: member for member in members}
    found = _locked(platform, list(by_sub))
    new = [each for each in found if each.auth_user is None]
    no_password = make_password(None)
    for each in new:
        name = by_sub[each.sub].name
        # The ending keeps these apart from the usernames that people and rosters choose.
        username = f"{username_stem(name)}.{get_random_string(8, ALPHABET).lower()}"
        each.auth_user = User(username=username, name=name, password=no_password)
    User.objects.bulk_create(each.auth_user for each in new)
    LtiUser.objects.bulk_update(new, ["auth_user"])
    for each in found:
        if by_sub[each.sub].name and not each.auth_user.name:
            change_account(each.auth_user, each.auth_user, name=by_sub[each.sub].name)
    return {each.sub: each for each in found}


@transaction.atomic
def account_for(platform: LtiRegistration, member: Member) -> User:
    user: User = identities(platform, [member])[member.sub].auth_user
    check_may_launch(user)
    if member.role == Role.INSTRUCTOR and not user.is_teacher:
        change_account(user, user, is_teacher=True)
        user.is_teacher = True
    return user


def check_may_launch(user: User) -> None:
    if user.is_staff or user.is_superuser:
        raise PermissionDenied(_("A platform cannot open an administrator's account. Teach with another account."))
    if not user.is_active:
        raise PermissionDenied(_("Your account is switched off. Please ask your administrator."))


@transaction.atomic
def connect(platform: LtiRegistration, member: Member, user: User) -> None:
    """The caller has seen both proofs: the platform's launch, and a sign-in since."""
    check_may_launch(user)
    if not (user.is_teacher or user.courses_taught.exists()):
        raise PermissionDenied(_("Only a teacher's account can be connected."))
    [identity] = _locked(platform, [member.sub])
    if identity.auth_user is not None or LtiUser.objects.filter(registration=platform, auth_user=user).exists():
        raise PermissionDenied(_("One of these accounts is connected already."))
    identity.auth_user = user
    identity.save()
    audit.record(user, audit.Action.ACCOUNT_CHANGED, [user], f"Connected to {platform}")


def disconnect(user: User) -> None:
    """Undo `connect`. An account that a platform made is younger than its identity there, and stays the platform's."""
    if LtiUser.objects.filter(auth_user=user, datetime_created__gt=user.date_joined).delete()[0]:
        audit.record(user, audit.Action.ACCOUNT_CHANGED, [user], "Disconnected from its platform")


def _locked(platform: LtiRegistration, subs: list[str]) -> list[LtiUser]:
    """Launches and rosters of two courses may meet the same person at once."""
    LtiUser.objects.bulk_create(
        (LtiUser(registration=platform, sub=sub) for sub in sorted(subs)), ignore_conflicts=True
    )
    people = LtiUser.objects.filter(registration=platform, sub__in=subs).order_by("sub")
    return list(people.select_for_update(no_key=True).prefetch_related("auth_user"))
