"""Bytes to text."""

from django.conf import settings


def decode(content: bytes) -> str | None:
    """The text in a file, or None if it holds none."""
    # It brings lxml, and 5 MB, which a process that only takes answers can do without.
    from bs4 import UnicodeDammit

    # A few names cannot tell one code page from another, so the site says which its people use.
    return UnicodeDammit(content, user_encodings=["utf-8", settings.CODE_PAGE]).unicode_markup
