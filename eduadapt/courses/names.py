"""Names as people type them."""

import unicodedata
from difflib import SequenceMatcher

# Phones and word processors swap these in unasked.
AS_ON_A_KEYBOARD = str.maketrans("’‘ʼ‐‑–", "'''---")


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def key(name: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return tidy(name).casefold()


def person_key(name: str) -> str:
    """Equal for "O'Neil, Ana" and "ana o’neil"."""
    family, _, given = name.translate(AS_ON_A_KEYBOARD).partition(",")
    return key(f"{given} {family}")


def are_alike(first: str, second: str) -> bool:
    """Whether two names could be one person's: reordered, with a middle name, or with a slip in the spelling."""
    one, other = person_key(first), person_key(second)
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    return shorter <= longer or SequenceMatcher(None, one, other).ratio() >= 0.85
