"""Bytes to text."""

import chardet


def decode(content: bytes) -> str | None:
    """The text in a file of any usual encoding, or None if it holds none."""
    # A table is mostly digits, and its only accent may be in the last row.
    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) or 1)
    return content.decode(found["encoding"], errors="replace") if found["encoding"] else None
