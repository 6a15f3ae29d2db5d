"""Codes that people copy from a slip or a board."""

# No 0, O, 1, I or L, which look alike.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def spaced(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def tidied(typed: str) -> str:
    """The code without the case, spaces and dashes that it was typed with."""
    return "".join(filter(str.isalnum, typed)).upper()
