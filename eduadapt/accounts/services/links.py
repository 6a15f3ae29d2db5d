"""The signed links that `eduadapt serve` and `eduadapt demo` print."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse

from eduadapt.accounts.models import User

SET_UP_WITHIN = timedelta(days=7)


def first_administrator_path() -> str | None:
    """A link that makes the first administrator, or None once there is one."""
    if _has_administrator():
        return None
    return reverse("accounts:first_administrator", args=[signing.dumps("", salt="first administrator")])


def opens_first_administrator(token: str) -> bool:
    try:
        signing.loads(token, salt="first administrator", max_age=SET_UP_WITHIN)
    except signing.BadSignature:
        return False
    return not _has_administrator()


def demo_sign_in_path(user: User) -> str:
    """A link that signs the user in as often as it is opened, on the demo only."""
    return reverse("accounts:demo_sign_in", args=[signing.Signer(salt="demo").sign(str(user.pk))])


def demo_user(token: str) -> User | None:
    if not settings.IS_DEMO:
        return None
    try:
        return User.objects.filter(pk=signing.Signer(salt="demo").unsign(token), is_active=True).first()
    except signing.BadSignature:
        return None


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()
