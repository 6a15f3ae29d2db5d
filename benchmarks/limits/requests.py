"""The size of a request, rates, and guessing."""

import time
from collections.abc import Callable
from unittest import mock

from django.test import Client

from benchmarks.limits.cases import Cases, Site, file, url
from eduadapt import limits
from eduadapt.accounts.services import throttle

case = Cases()

HERE, ELSEWHERE = "127.0.0.1", "192.0.2.1"
WRONG_PASSWORDS = "Too many wrong passwords. Wait {GUESSING_MINUTES} minutes"
WRONG_CODES = "Too many wrong codes. Wait {GUESSING_MINUTES} minutes"


@case("MAX_FORM_BYTES", "A form can hold {} MB of text", cheap=True)
def long_form(site: Site) -> None:
    site.post(
        url("courses:create"), "a" * (limits.MAX_FORM_BYTES + 1), content_type="application/x-www-form-urlencoded"
    )


@case("MAX_FORM_BYTES", "A form can hold {} MB of text", cheap=True)
def long_form_that_could_hold_files(site: Site) -> None:
    site.post(url("courses:create"), {"title": "a" * (limits.MAX_FORM_BYTES + 1)})


@case("MAX_FORM_FIELDS", "A form can hold {} fields")
def many_fields(site: Site) -> None:
    site.post(url("courses:create"), {"a": [""] * (limits.MAX_FORM_FIELDS + 1)})


@case("MAX_FORM_FILES", "A form can hold {} files", cheap=True)
def many_files(site: Site) -> None:
    site.post(url("courses:create"), {"files": [file("a.txt", "a") for _ in range(limits.MAX_FORM_FILES + 1)]})


def _one_too_many(site: Site, most: int, send: Callable[[], None]) -> None:
    """All in one instant, so that nothing is earned back. Only the last is timed."""
    with mock.patch("eduadapt.admission.rates.monotonic", lambda now=time.monotonic() + 60: now):
        for _ in range(most):
            send()
            assert site.page.status_code != 429
        site.seconds = site.cpu_seconds = 0
        send()


@case("MAX_REQUESTS_A_MINUTE", "can make {} requests a minute")
def many_requests(site: Site) -> None:
    _one_too_many(site, limits.MAX_REQUESTS_A_MINUTE, lambda: site.get(url("accounts:registration")))


@case("MAX_SIGNED_OUT_REQUESTS_A_MINUTE", "can make {} requests a minute")
def many_requests_from_an_address(site: Site) -> None:
    site.client.logout()
    _one_too_many(site, limits.MAX_SIGNED_OUT_REQUESTS_A_MINUTE, lambda: site.get("/nothing/"))


@case("COSTLY_MINUTES", "uploads in {} minutes")
@case("MAX_UPLOADS", "make {} uploads")
def many_uploads(site: Site) -> None:
    _one_too_many(site, limits.MAX_UPLOADS, lambda: site.upload(url("courses:roster", site.course), "a.csv", ""))


@case("MAX_DOWNLOADS", "download {} files")
def many_downloads(site: Site) -> None:
    _one_too_many(site, limits.MAX_DOWNLOADS, lambda: site.get(url("sequences:export_traits", site.course)))


@case("MAX_REGISTRATIONS", "make {} accounts")
def many_registrations(site: Site) -> None:
    site.client.logout()
    _one_too_many(site, limits.MAX_REGISTRATIONS, lambda: site.post(url("account_signup"), {"username": "new"}))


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
