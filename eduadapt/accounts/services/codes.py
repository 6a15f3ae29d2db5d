"""One-time sign-in codes. Callers decide who may issue one, and whether its issuer still may when it is used."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from eduadapt import registry
from eduadapt.accounts.models import SignInCode, User
from eduadapt.accounts.services import addresses, audit, identities, throttle
from eduadapt.accounts.typed_codes import derived_code

CODE_LENGTH = 12
# A roster is often uploaded weeks before the term starts.
FIRST_CODE_LASTS = timedelta(days=60)
LATER_CODE_LASTS = timedelta(days=7)


@transaction.atomic
def issue_codes(issuer: User, users: Sequence[User]) -> None:
    """Give each user a new code, in place of any that this issuer gave them before."""
    now = timezone.now()
    codes = [
        SignInCode(
            user=user, issued_by=issuer, expires_at=now + (LATER_CODE_LASTS if user.last_login else FIRST_CODE_LASTS)
        )
        for user in users
    ]
    for code in codes:
        code.digest = _digest(text_of(code))
    SignInCode.objects.bulk_create(
        codes,
        update_conflicts=True,
        unique_fields=["user", "issued_by"],
        update_fields=["seed", "digest", "expires_at"],
    )
    audit.record(issuer, audit.Action.CODE_ISSUED, users)


def text_of(code: SignInCode) -> str:
    return derived_code("sign-in code", code.seed, CODE_LENGTH)


def unused_codes() -> QuerySet[SignInCode]:
    return SignInCode.objects.filter(expires_at__gt=timezone.now(), user__is_active=True, issued_by__is_active=True)


def find_code(text: str) -> SignInCode | None:
    return unused_codes().select_related("user", "issued_by").filter(digest=_digest(text)).first()


@transaction.atomic
def use_code(code: SignInCode, password: str | None = None, identity: identities.Identity | None = None) -> bool:
    """Make this the account's one way in, and sign out every other device. False if someone has just used the code.

    Whoever had the account before, perhaps through a lost slip, may have added an address or a sign-in of their own.
    """
    deleted, _ = SignInCode.objects.filter(pk=code.pk, digest=code.digest).delete()
    if not deleted:
        return False
    user = code.user
    user.sign_in_codes.all().delete()
    user.set_password(password)
    user.save(update_fields=["password"])
    addresses.remove(user)
    identities.disconnect(user, user)
    for listener in registry.code_listeners:
        listener(user)
    if identity:
        identities.connect(user, identity)
    throttle.forget_wrong_passwords(user.username)
    audit.record(user, audit.Action.CODE_USED, [user], f"Made by {code.issued_by.username}")
    return True


def _digest(text: str) -> str:
    return salted_hmac("sign-in code digest", text, algorithm="sha256").hexdigest()
