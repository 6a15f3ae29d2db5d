"""The e-mail address of an account, and the links that are mailed to it.

An address is trusted once its owner has opened a link sent there while signed in. `User.email` never is: any teacher
can type it into a class list, and it is often a parent's. A link is made by the job that sends it, and stored nowhere.
"""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.db import transaction
from django.db.models import Q, QuerySet

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit, throttle
from eduadapt.jobs.services import request_job

SEND_CONFIRMATION = "accounts.send_confirmation"
SEND_RESET = "accounts.send_reset"
CONFIRM_WITHIN = timedelta(days=3)


class ResetTokens(PasswordResetTokenGenerator):
    """Django's end with a new password or a sign-in. These also end with the address that they went to."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{trusted_address(user)}"


def addresses(**conditions: object) -> QuerySet[EmailAddress]:
    found: QuerySet[EmailAddress] = EmailAddress.objects.filter(user__is_active=True, **conditions)
    return found


def trusted_address(user: User) -> str:
    return addresses(user=user, verified=True).values_list("email", flat=True).first() or ""


@transaction.atomic
def propose(user: User, email: str, *, visitor: str) -> None:
    """The trusted address stays until the new one is confirmed. Raises `ValidationError` when asked too often."""
    throttle.note_mail(f"account {user.pk}", visitor)
    addresses(user=user, verified=False).delete()
    address, _ = EmailAddress.objects.get_or_create(user=user, email=email.lower())
    request_job(SEND_CONFIRMATION, str(address.pk))


def confirmation_token(address: EmailAddress) -> str:
    return signing.dumps(address.pk, salt=f"address {address.email}")


def address_to_confirm(user: User, token: str) -> EmailAddress | None:
    for address in addresses(user=user, verified=False):
        try:
            if signing.loads(token, salt=f"address {address.email}", max_age=CONFIRM_WITHIN) == address.pk:
                return address
        except signing.BadSignature:
            continue
    return None


@transaction.atomic
def confirm(address: EmailAddress) -> None:
    addresses(user=address.user).exclude(pk=address.pk).delete()
    addresses(pk=address.pk).update(verified=True, primary=True)
    audit.record(address.user, audit.Action.ACCOUNT_CHANGED, [address.user], "E-mail address confirmed")


@transaction.atomic
def remove(user: User) -> None:
    if EmailAddress.objects.filter(user=user).delete()[0]:
        audit.record(user, audit.Action.ACCOUNT_CHANGED, [user], "E-mail address removed")


@transaction.atomic
def request_reset(typed: str, *, visitor: str) -> None:
    """Takes a username or an address. Raises `ValidationError` when asked too often, whether or not anyone has it."""
    name = User.normalize_username(typed)
    throttle.note_mail(f"reset {name}", visitor)
    found = addresses(verified=True).filter(Q(email=name) | Q(user__username=name)).values_list("pk", flat=True)
    # With no match a job is written all the same, so that the time taken tells nothing.
    for address_id in found or [0]:
        request_job(SEND_RESET, str(address_id))
