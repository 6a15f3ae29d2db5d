"""The parsers of documents, as the sandbox calls them. Each is imported when it is first needed."""

from dataclasses import asdict
from typing import Any

from lxml.etree import ErrorTypes

from feedback.texts.entries import Entry
from feedback.texts.problems import Problem, UnreadableError


def parse(content: bytes, kind: str, name: str, title: str) -> list[dict[str, Any]]:
    """Text comes as UTF-8."""
    return list(map(asdict, _entries(content, kind, name, title)))


def _entries(content: bytes, kind: str, name: str, title: str) -> list[Entry]:
    try:
        if kind == "pdf":
            from feedback.texts.pdf import read_pdf

            return [Entry(name, read_pdf(content, title))]
        from feedback.texts import markup

        if kind == "word":
            return [Entry(name, markup.read_word(content, title))]
        if kind == "bookmarks":
            return markup.read_bookmarks(content.decode()) or [Entry(name, problem=Problem.EMPTY)]
        return [Entry(name, (markup.read_html if kind == "html" else markup.read_markdown)(content.decode(), title))]
    except UnreadableError as error:
        return [Entry(name, problem=error.problem)]
    # The parsers raise errors of every kind on a damaged file, and lxml calls a lack of memory a syntax error.
    except Exception as error:
        lacks_memory = isinstance(error, MemoryError) or getattr(error, "code", None) == ErrorTypes.ERR_NO_MEMORY
        return [Entry(name, problem=Problem.TOO_COSTLY if lacks_memory else Problem.DAMAGED)]
