"""The size of a request, and rates."""

import time
from collections.abc import Callable
from unittest import mock

from benchmarks.limits.cases import Cases, Site, file, url
from eduadapt import limits

case = Cases()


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
    now = time.monotonic() + 60
    with mock.patch("eduadapt.admission.rates.monotonic", lambda: now):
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
