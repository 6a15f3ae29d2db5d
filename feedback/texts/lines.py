"""JSON Lines: an object on each line, with `text`, and perhaps `title`, `id` and `tags`."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from feedback.texts.plain import Text, clean_tags, from_plain
from feedback.texts.problems import Problem, UnreadableError


def numbered_lines(source: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Those that are not empty. Unicode's other line breaks may stand inside a JSON string."""
    return (each for each in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", source), start=1) if each[1][0].strip())


def line_record(line: str) -> dict[str, Any]:
    """Keys are in lower case, and numbers stay as they are written."""
    try:
        fields = json.loads(line, strict=False, parse_int=_Number, parse_float=_Number)
        record = {key.strip().lower(): value for key, value in fields.items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise UnreadableError(Problem.BAD_LINE) from error
    if type(record.get("text")) is not str:
        raise UnreadableError(Problem.BAD_LINE)
    return record


def line_text(line: str) -> Text:
    record = line_record(line)
    tags = record.get("tags") or []
    text = from_plain(record["text"], title=str(record.get("title") or ""), name=str(record.get("id") or ""))
    return replace(text, tags=clean_tags(map(str, tags) if isinstance(tags, list) else str(tags).split(",")))


class _Number(str):
    """It may serve as an id, but is no text."""
