"""Bytes to text."""

from bs4 import UnicodeDammit
from django.conf import settings


def decode(content: bytes) -> str | None:
    """The text in a file, or None if it holds none."""
    # A few names cannot tell one code page from another, so the site says which its people use.
    return UnicodeDammit(content, user_encodings=["utf-8", settings.CODE_PAGE]).unicode_markup
