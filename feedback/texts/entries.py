from dataclasses import dataclass, field

from feedback.texts.addresses import clean_address
from feedback.texts.plain import TITLE_LENGTH, Text, one_line
from feedback.texts.problems import Problem, UnreadableError


@dataclass(frozen=True)
class Entry:
    """One thing found in a file: a text, a link to fetch, or a problem."""

    name: str
    text: Text | None = None
    address: str = ""
    tags: list[str] = field(default_factory=list)
    problem: str = ""


def link(typed: str, name: str = "", tags: list[str] | None = None) -> Entry:
    name = one_line(name or typed)[:TITLE_LENGTH]
    try:
        return Entry(name, address=clean_address(typed), tags=tags or [])
    except UnreadableError as error:
        return Entry(name, problem=error.problem)


def decode(content: bytes, code_page: str) -> str:
    # Only workers decode documents, and it brings lxml.
    from bs4 import UnicodeDammit

    # Pages that say Latin-1 mean Windows-1252, which adds curly quotes and dashes, and browsers read them so.
    code_page = "cp1252" if code_page in ("iso-8859-1", "latin1", "latin-1", "us-ascii") else code_page
    text = UnicodeDammit(content, user_encodings=["utf-8", code_page]).unicode_markup
    if text is None or text.count("\0") > len(text) / 100:
        raise UnreadableError(Problem.UNKNOWN_FORMAT)
    return text
