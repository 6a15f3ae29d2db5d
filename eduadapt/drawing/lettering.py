"""Fitting text without knowing the reader's font. Widths are in pixels, and err on the wide side."""

from functools import lru_cache
from unicodedata import combining, east_asian_width

# The size that drawing.css gives to text.
FONT_SIZE = 13
LINE_HEIGHT = 17
ELLIPSIS = "…"
NARROW = frozenset(" .,:;'’!|()[]/-fijlrtI")
WIDE = frozenset("mwMW@%—…мшщжюфыМШЩЖЮФЫ")


def width_of(words: str) -> float:
    return FONT_SIZE * sum(map(_ems, words))


def wrap(words: str, width: float, most_lines: int) -> list[str]:
    """Break text into lines, between words where it can. What does not fit gives way to an ellipsis."""
    rest = " ".join(words.split())
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        end = _fitting(rest, width)
        if end == len(rest):
            return [*lines, rest]
        if len(lines) == most_lines - 1:
            return [*lines, rest[: _fitting(rest, width - width_of(ELLIPSIS))].rstrip() + ELLIPSIS]
        space = rest.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting(words: str, width: float) -> int:
    """How many leading characters fit; at least one."""
    for count, character in enumerate(words):
        width -= FONT_SIZE * _ems(character)
        if width < 0:
            return max(count, 1)
    return len(words)


@lru_cache(maxsize=1024)
def _ems(character: str) -> float:
    if combining(character):
        return 0
    if east_asian_width(character) in "WF":
        return 1.25 if ord(character) > 0xFFFF else 1.05
    if character in WIDE:
        return 1
    if character in NARROW:
        return 0.36
    return 0.64 if character.islower() or character.isdigit() else 0.78
