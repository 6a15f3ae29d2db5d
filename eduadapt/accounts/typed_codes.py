"""Codes that people copy from a slip or a board."""

from uuid import UUID

from django.utils.crypto import salted_hmac

# No 0, O, 1, I or L, which look alike.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def derived_code(purpose: str, seed: UUID, length: int) -> str:
    """Worked out from the site's secret key too, so that the database alone does not reveal it."""
    number = int(salted_hmac(purpose, seed.bytes, algorithm="sha256").hexdigest(), 16)
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(length))


def spaced(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def tidied(typed: str) -> str:
    """The code without the case, spaces and dashes that it was typed with."""
    return "".join(filter(str.isalnum, typed)).upper()
