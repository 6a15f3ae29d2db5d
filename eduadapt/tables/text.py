"""Bytes to text."""

from charset_normalizer import from_bytes


def decode(content: bytes) -> str | None:
    """The text in a file of any encoding, or None if it holds none."""
    match = from_bytes(content).best()
    return None if match is None else str(match)
