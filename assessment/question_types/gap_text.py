"""Put a stem's gaps in their places on the page."""

import re
from collections.abc import Callable

from django.utils.safestring import SafeString

from eduadapt.markup import render_markdown

MARKER = re.compile(r"\[\[([1-9]\d{0,3})\]\]")
# While the text is rendered, a private-use character stands for each gap: Markdown would make a link of [[1]](x).
BEFORE_FIRST = 0x100000
STAND_IN = re.compile("[\U00100001-\U0010ffff]")
TAG = re.compile(r'(<(?:"[^"]*"|[^">])*>)')
# No input may stand inside these.
CLOSED_TO_INPUTS = re.compile(r"<(/?)(?:math|a|audio|video)[ >]")


def render_with_gaps(stem: str, fill: Callable[[int], str | None]) -> SafeString:
    """`fill` gives the HTML for a gap, numbered from 0. Where it gives none, or none may stand, its number shows."""

    def labelled(found: re.Match[str]) -> str:
        return f"[{ord(found[0]) - BEFORE_FIRST}]"

    def filled(found: re.Match[str]) -> str:
        return fill(ord(found[0]) - BEFORE_FIRST - 1) or labelled(found)

    text = MARKER.sub(lambda marker: chr(BEFORE_FIRST + int(marker[1])), STAND_IN.sub("\ufffd", stem))
    pieces, depth = [], 0
    for piece in TAG.split(render_markdown(text)):
        if closed := CLOSED_TO_INPUTS.match(piece):
            depth += -1 if closed[1] else 1
        pieces.append(STAND_IN.sub(labelled if depth or piece.startswith("<") else filled, piece))
    return SafeString("".join(pieces))
