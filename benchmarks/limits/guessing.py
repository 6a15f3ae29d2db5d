"""Wrong passwords and codes, and links by mail."""

from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import generate_totp_secret
from django.test import Client, override_settings

from benchmarks.limits.cases import Cases, Site, url
from eduadapt import limits
from eduadapt.accounts.services import second_factor, throttle

case = Cases()

HERE, ELSEWHERE = "127.0.0.1", "192.0.2.1"
WRONG_PASSWORDS = "Too many wrong passwords. Wait {GUESSING_MINUTES} minutes"
WRONG_CODES = "Too many wrong codes. Wait {GUESSING_MINUTES} minutes"
MANY_MAILS = "Too many links were asked for. Wait {GUESSING_MINUTES} minutes"


def _guess(site: Site, earlier: int, address: str) -> None:
    """The last wrong password that is looked at, and then one more."""
    site.client.logout()
    for _ in range(earlier - 1):
        throttle.note_wrong_password("teacher", address)
    site.post(url("account_login"), guess := {"login": "teacher", "password": "a guess"})
    assert "do not match" in site.text
    site.post(url("account_login"), guess)


@case("GUESSING_MINUTES", WRONG_PASSWORDS)
@case("MAX_PASSWORDS_PER_ADDRESS", WRONG_PASSWORDS)
def guesses_from_here(site: Site) -> None:
    _guess(site, limits.MAX_PASSWORDS_PER_ADDRESS, HERE)


@case("MAX_PASSWORDS_FROM_ANYWHERE", WRONG_PASSWORDS)
def guesses_from_elsewhere(site: Site) -> None:
    _guess(site, limits.MAX_PASSWORDS_FROM_ANYWHERE, ELSEWHERE)


@case("NOISY_ADDRESS_PASSWORDS", WRONG_PASSWORDS)
@case("MAX_PASSWORDS_PER_NOISY_ADDRESS", WRONG_PASSWORDS)
def guesses_at_every_account(site: Site) -> None:
    for number in range(limits.NOISY_ADDRESS_PASSWORDS - limits.MAX_PASSWORDS_PER_NOISY_ADDRESS):
        throttle.note_wrong_password(f"student{number}", HERE)
    _guess(site, limits.MAX_PASSWORDS_PER_NOISY_ADDRESS, HERE)


@case("MAX_CODES_PER_BROWSER", WRONG_CODES)
def wrong_codes(site: Site) -> None:
    for _ in range(limits.MAX_CODES_PER_BROWSER + 1):
        site.get(url("courses:join", "wrong"))


@case("MAX_CODES_PER_ADDRESS", WRONG_CODES)
def wrong_codes_in_many_browsers(site: Site) -> None:
    for number in range(limits.MAX_CODES_PER_ADDRESS - 1):
        throttle.note_wrong_code(f"browser {number}", HERE)
    assert "does not work" in Client(SERVER_NAME="localhost").get(url("courses:join", "wrong")).text
    site.get(url("courses:join", "wrong"))


def _wrong_second_factor(site: Site, earlier: int) -> None:
    second_factor.turn_on(site.teacher, generate_totp_secret(), used_step=0)
    app = Authenticator.objects.get(type=Authenticator.Type.TOTP)
    app.data["wrong"] = earlier - 1
    app.save()
    site.post(url("accounts:own_second_factor"), {"code": "wrong"})
    assert "not right" in site.text
    site.post(url("accounts:own_second_factor"), {"code": "wrong"})


@case("MAX_WRONG_SECOND_FACTORS", "Too many wrong codes. Try again in 1 minute")
def wrong_second_factors(site: Site) -> None:
    _wrong_second_factor(site, limits.MAX_WRONG_SECOND_FACTORS)


@case("MAX_SECOND_FACTOR_WAIT_SECONDS", "Try again in 1 day, or ask")
def wrong_second_factors_for_days(site: Site) -> None:
    doublings = (limits.MAX_SECOND_FACTOR_WAIT_SECONDS // 60).bit_length()
    _wrong_second_factor(site, limits.MAX_WRONG_SECOND_FACTORS + doublings)


@override_settings(HAS_MAIL=True)
def _forget(site: Site, accounts: list[str]) -> None:
    """No job runs, so nothing is sent."""
    for account in accounts:
        assert site.page is None or "on its way" in site.text
        site.post(url("accounts:forgotten"), {"account": account})


@case("MAX_MAILS_PER_ACCOUNT", MANY_MAILS)
def many_mails(site: Site) -> None:
    _forget(site, ["teacher"] * (limits.MAX_MAILS_PER_ACCOUNT + 1))


@case("MAX_MAILS_PER_ADDRESS", MANY_MAILS)
def mails_for_many(site: Site) -> None:
    _forget(site, [f"student{number}" for number in range(limits.MAX_MAILS_PER_ADDRESS + 1)])
