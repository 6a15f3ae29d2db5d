# Any number of so many digits fits a database's 64 bits.
MOST_DIGITS = 18


def whole_number(text: str) -> int | None:
    """An id, a place or a count that a request names. None for anything else, a huge number included."""
    return int(text) if text.isdecimal() and len(text) <= MOST_DIGITS else None
