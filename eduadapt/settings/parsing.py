"""Readers of single variables. Each refuses a value that cannot work with a hint, and never repeats a secret."""

import json
import re
from contextlib import suppress
from ipaddress import ip_network
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

LOOPBACK = ["localhost", "127.0.0.1", "::1"]


def site_address(text: str) -> SplitResult:
    url = _split(text.lower())
    if not url or url.scheme not in ("http", "https") or not re.fullmatch(r"\w+://[\w.:\[\]-]+", text, re.ASCII):
        raise ImproperlyConfigured("EDUADAPT_URL must look like https://learn.example.org, with no path.")
    return url


def redis_address(text: str, *, is_on_sqlite: bool) -> str:
    if not text:
        return ""
    url = _split(text)
    if not url or url.scheme not in ("redis", "rediss") or not re.fullmatch(r"/?\d*", url.path) or url.fragment:
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://HOST:6379/0 or rediss://:PASSWORD@HOST:6379/0, "
            "with punctuation in the password as %-codes."
        )
    if is_on_sqlite and url.hostname not in LOOPBACK:
        raise ImproperlyConfigured(
            "REDIS_URL names another machine, but a SQLite database cannot be shared between machines. "
            "Set DATABASE_URL to a PostgreSQL database, or unset REDIS_URL."
        )
    return text


def secret_key(text: str) -> str:
    # Django's own measure of a weak key.
    if text and (len(text) < 50 or len(set(text)) < 5):
        raise ImproperlyConfigured(
            "EDUADAPT_SECRET_KEY must be at least 50 random characters. `openssl rand -hex 32` makes one."
        )
    return text


def code_page(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ImproperlyConfigured(
            f"EDUADAPT_CODE_PAGE is {name!r}, which is no known code page. Try cp1252, cp1250 or cp1251."
        ) from None
    return name


def night_hour(text: str) -> int:
    if not text.isdecimal() or int(text) > 23:
        raise ImproperlyConfigured("EDUADAPT_NIGHT_HOUR must be an hour in UTC, from 0 to 23.")
    return int(text)


def proxies(text: str) -> list[str]:
    with suppress(ValueError):
        networks = [ip_network(each, strict=False) for each in text.replace(",", " ").split()]
        if all(network.prefixlen for network in networks):
            return [str(network) for network in networks]
    raise ImproperlyConfigured(
        "EDUADAPT_PROXIES must list the addresses of your proxies and no others, such as 10.0.0.5,10.0.1.0/24."
    )


def storage_options(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(options := json.loads(text), dict):
            return options
    raise ImproperlyConfigured('EDUADAPT_STORAGE_OPTIONS must be a JSON object, such as {"bucket_name": "eduadapt"}.')


def _split(text: str) -> SplitResult | None:
    try:
        url = urlsplit(text)
        return url if url.hostname and url.port != 0 else None
    except ValueError:
        return None
