"""Slow down guessing. A whole class shares one address, so an address alone never bars a password."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.accounts.models import FailedTry, User

WINDOW = timedelta(minutes=limits.GUESSING_MINUTES)
WAIT = {"minutes": limits.GUESSING_MINUTES}


def check_password_try(username: str, address: str) -> None:
    failures = _recent(is_code=False)
    addresses = list(failures.filter(target=target_of(username)).values_list("address", flat=True))
    from_here = addresses.count(address)
    if (
        len(addresses) >= limits.MAX_PASSWORDS_FROM_ANYWHERE
        or from_here >= limits.MAX_PASSWORDS_PER_ADDRESS
        or (
            from_here >= limits.MAX_PASSWORDS_PER_NOISY_ADDRESS
            and failures.filter(address=address).count() >= limits.NOISY_ADDRESS_PASSWORDS
        )
    ):
        raise ValidationError(
            _("Too many wrong passwords. Wait %(minutes)d minutes, or ask for a sign-in code.") % WAIT
        )


def note_wrong_password(username: str, address: str) -> None:
    _note(target_of(username), address, is_code=False)


def forget_wrong_passwords(username: str) -> None:
    FailedTry.objects.filter(target=target_of(username)).delete()


def check_code_try(browser: str, address: str) -> None:
    failures = _recent(is_code=True)
    if (
        failures.filter(target=_hashed(browser)).count() >= limits.MAX_CODES_PER_BROWSER
        or failures.filter(address=address).count() >= limits.MAX_CODES_PER_ADDRESS
    ):
        raise ValidationError(_("Too many wrong codes. Wait %(minutes)d minutes, then try again.") % WAIT)


def note_wrong_code(browser: str, address: str) -> None:
    _note(_hashed(browser), address, is_code=True)


def note_mail(account: str, address: str) -> None:
    """Count a request for a mailed link, or refuse it."""
    asked = _recent(is_code=True)
    quotas = {f"mail for {account}": limits.MAX_MAILS_PER_ACCOUNT, f"mail from {address}": limits.MAX_MAILS_PER_ADDRESS}
    if any(asked.filter(target=_hashed(target)).count() >= most for target, most in quotas.items()):
        raise ValidationError(_("Too many links were asked for. Wait %(minutes)d minutes, then try again.") % WAIT)
    for target in quotas:
        _note(_hashed(target), "", is_code=True)


def forget_old_tries() -> None:
    FailedTry.objects.filter(at__lt=timezone.now() - WINDOW).delete()


def _recent(*, is_code: bool) -> QuerySet[FailedTry]:
    return FailedTry.objects.filter(is_code=is_code, at__gte=timezone.now() - WINDOW)


def _note(target: str, address: str, *, is_code: bool) -> None:
    forget_old_tries()
    FailedTry.objects.create(target=target, address=address, is_code=is_code)


def target_of(username: str) -> str:
    return _hashed(User.normalize_username(username))


def _hashed(text: str) -> str:
    # People type passwords into the username box.
    return salted_hmac("failed try", text, algorithm="sha256").hexdigest()
