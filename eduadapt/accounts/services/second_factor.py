"""Two-factor sign-in, on allauth's authenticators.

allauth notes wrong and used codes in one process's cache. Here they are kept on the authenticator's own row, under its
lock, so they count in every process however many guesses arrive at once.
"""

import time
from datetime import timedelta
from hmac import compare_digest

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from allauth.mfa.utils import decrypt
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.accounts.typed_codes import tidied
from eduadapt.ciphers import OtherKeyError, cipher, unlock


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """Locks the secrets with the site's key, so that the database alone gives no codes."""

    def encrypt(self, text: str) -> str:
        return cipher("second factor").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return unlock("second factor", encrypted_text)

    def get_totp_label(self, user: User) -> str:
        return user.username


def is_on(user: User) -> bool:
    return _authenticators(user, Authenticator.Type.TOTP).exists()


def recovery_codes_left(user: User) -> list[str]:
    try:
        return list(RecoveryCodes.activate(user).get_unused_codes())
    except OtherKeyError:
        return []


def step_of(secret: str, typed: str) -> int:
    """The 30-second step in which the app showed this code, or 0 if that was not just now."""
    code = tidied(typed).encode()
    steps = totp.yield_hotp_counters_from_time()
    return max(
        step if compare_digest(totp.format_hotp_value(totp.hotp_value(secret, step)).encode(), code) else 0
        for step in steps
    )


@transaction.atomic
def turn_on(user: User, secret: str, used_step: int) -> None:
    app = totp.TOTP.activate(user, secret).instance
    app.data["used_step"] = used_step
    app.save()
    RecoveryCodes.activate(user)
    audit.record(user, audit.Action.SECOND_FACTOR_ON, [user])


@transaction.atomic
def renew_recovery_codes(user: User) -> None:
    _authenticators(user, Authenticator.Type.RECOVERY_CODES).delete()
    RecoveryCodes.activate(user)
    audit.record(user, audit.Action.ACCOUNT_CHANGED, [user], "New recovery codes")


@transaction.atomic
def take_off(actor: User, user: User, detail: str = "") -> None:
    if Authenticator.objects.filter(user=user).delete()[0]:
        audit.record(actor, audit.Action.SECOND_FACTOR_OFF, [user], detail)


def spend_code(user: User, typed: str) -> None:
    """Use up a code from the app or a recovery code, or else raise `ValidationError`."""
    with transaction.atomic():
        app = _authenticators(user, Authenticator.Type.TOTP).select_for_update().first()
        problem = _try_code(app, typed) if app else _("Two-factor sign-in is off for this account. Sign in again.")
    # Raised only now, because the wrong try must be committed.
    if problem:
        raise ValidationError(problem)


def _try_code(app: Authenticator, typed: str) -> str:
    now, state = timezone.now(), app.data
    if (wait := state.get("wait_until", 0) - time.time()) > 0:
        until = timeuntil(now + timedelta(seconds=wait + 59), now)
        return _("Too many wrong codes. Try again in %(time)s, or ask an administrator.") % {"time": until}
    try:
        step = step_of(decrypt(state["secret"]), typed)
    except OtherKeyError:
        return _("The site's secret key has changed. Ask an administrator to take two-factor sign-in off.")
    if 0 < step <= state["used_step"]:
        return _("That code has been used. Wait for the app to show the next one.")
    if step or RecoveryCodes.activate(app.user).validate_code(tidied(typed)):
        state.update(wrong=0, used_step=step or state["used_step"])
        app.last_used_at = now
    else:
        state["wrong"] = state.get("wrong", 0) + 1
        if (beyond := state["wrong"] - limits.MAX_WRONG_SECOND_FACTORS) >= 0:
            state["wait_until"] = time.time() + min(60 * 2**beyond, limits.MAX_SECOND_FACTOR_WAIT_SECONDS)
    app.save()
    return _("That code is not right.") if state["wrong"] else ""


def _authenticators(user: User, kind: str) -> QuerySet[Authenticator]:
    found: QuerySet[Authenticator] = Authenticator.objects.filter(user=user, type=kind)
    return found
