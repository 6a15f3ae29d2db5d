"""A program that reads one file after another from its standard input, and answers each with a line of JSON."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict

from bs4 import UnicodeDammit

from eduadapt import limits
from feedback.texts.entries import Entry
from feedback.texts.problems import Problem, UnreadableError


def parse(kind: str, name: str, title: str, content: bytes, charset: str) -> list[Entry]:
    try:
        if kind == "pdf":
            from feedback.texts.pdf import read_pdf

            return [Entry(name, read_pdf(content, title))]
        from feedback.texts import markup

        if kind == "word":
            return [Entry(name, markup.read_word(content, title))]
        source = (
            UnicodeDammit(content, [charset] if charset else [], is_html=True, user_encodings=["utf-8"]).unicode_markup
            or ""
        )
        if kind == "bookmarks":
            return markup.read_bookmarks(source) or [Entry(name, problem=Problem.EMPTY)]
        return [Entry(name, (markup.read_html if kind == "html" else markup.read_markdown)(source, title))]
    except UnreadableError as error:
        return [Entry(name, problem=error.problem)]
    except MemoryError:
        return [Entry(name, problem=Problem.TOO_COSTLY)]
    # The parsers raise errors of every kind on a damaged file.
    except Exception:
        return [Entry(name, problem=Problem.DAMAGED)]


def main() -> None:
    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_READING_MEMORY, limits.MAX_READING_MEMORY))
    while line := sys.stdin.buffer.readline():
        kind, name, title, size, charset = json.loads(line)
        entries = parse(kind, name, title, sys.stdin.buffer.read(size), charset)
        print(json.dumps(list(map(asdict, entries))), flush=True)


if __name__ == "__main__":
    main()
