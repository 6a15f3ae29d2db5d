"""Tie accounts to people at the single sign-on provider. Only the issuer and its subject say who someone is."""

from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit


@dataclass(frozen=True)
class Identity:
    subject: str
    # These two are shown and suggested, never matched: at many providers people can edit them.
    name: str
    handle: str

    def __str__(self) -> str:
        return self.handle or self.name or self.subject


def connections() -> QuerySet[SocialAccount]:
    """Another provider may use the same subjects for other people."""
    found: QuerySet[SocialAccount] = SocialAccount.objects.filter(provider=settings.OIDC_ISSUER)
    return found


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    details = {"user": user, "extra_data": {"name": identity.name, "handle": identity.handle}}
    _, is_new = SocialAccount.objects.get_or_create(
        provider=settings.OIDC_ISSUER, uid=identity.subject, defaults=details
    )
    if is_new:
        user.sign_in_codes.all().delete()
        audit.record(user, audit.Action.CONNECTED, [user])


@transaction.atomic
def disconnect(actor: User, user: User) -> None:
    if SocialAccount.objects.filter(user=user).delete()[0]:
        audit.record(actor, audit.Action.DISCONNECTED, [user])
