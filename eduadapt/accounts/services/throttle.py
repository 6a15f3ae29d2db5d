"""Slow down guessing. A whole class shares one address, so an address alone never bars a password."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from eduadapt.accounts.models import FailedTry, User

WINDOW = timedelta(minutes=10)
PASSWORDS_PER_ADDRESS = 8
PASSWORDS_FROM_ANYWHERE = 40
# An address that fails this often may be trying a few common passwords on every account.
NOISY_ADDRESS = 200
PASSWORDS_PER_NOISY_ADDRESS = 3
CODES_PER_BROWSER = 10
CODES_PER_ADDRESS = 1000


def check_password_try(username: str, address: str) -> None:
    failures = _recent(is_code=False)
    addresses = list(failures.filter(target=_account(username)).values_list("address", flat=True))
    from_here = addresses.count(address)
    if (
        len(addresses) >= PASSWORDS_FROM_ANYWHERE
        or from_here >= PASSWORDS_PER_ADDRESS
        or (from_here >= PASSWORDS_PER_NOISY_ADDRESS and failures.filter(address=address).count() >= NOISY_ADDRESS)
    ):
        raise ValidationError(_("Too many wrong passwords. Wait ten minutes, or ask for a sign-in code."))


def note_wrong_password(username: str, address: str) -> None:
    _note(_account(username), address, is_code=False)


def forget_wrong_passwords(username: str) -> None:
    FailedTry.objects.filter(target=_account(username)).delete()


def check_code_try(browser: str, address: str) -> None:
    failures = _recent(is_code=True)
    if (
        failures.filter(target=_hashed(browser)).count() >= CODES_PER_BROWSER
        or failures.filter(address=address).count() >= CODES_PER_ADDRESS
    ):
        raise ValidationError(_("Too many wrong codes. Wait ten minutes, then try again."))


def note_wrong_code(browser: str, address: str) -> None:
    _note(_hashed(browser), address, is_code=True)


def _recent(*, is_code: bool) -> QuerySet[FailedTry]:
    return FailedTry.objects.filter(is_code=is_code, at__gte=timezone.now() - WINDOW)


def _note(target: str, address: str, *, is_code: bool) -> None:
    FailedTry.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    FailedTry.objects.create(target=target, address=address, is_code=is_code)


def _account(username: str) -> str:
    return _hashed(User.normalize_username(username))


def _hashed(text: str) -> str:
    # People type passwords into the username box.
    return salted_hmac("failed try", text, algorithm="sha256").hexdigest()
