"""Tell what a file is, and find the documents or links in it."""

import gzip
import io
import json
import re
import subprocess
import sys
import threading
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from eduadapt import limits
from eduadapt.tables import zips
from feedback.texts.entries import Entry, decode
from feedback.texts.plain import Text, clean_tags, from_plain
from feedback.texts.problems import Problem, UnreadableError

ENDINGS = {
    "plain": (".txt", ".text", ""),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "lines": (".jsonl", ".ndjson", ".json"),
    "pdf": (".pdf",),
    "word": (".docx",),
    "zip": (".zip",),
    "gzip": (".gz",),
}
KINDS = {ending: kind for kind, endings in ENDINGS.items() for ending in endings}
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# What Windows, macOS and Word leave in a folder.
CLUTTER = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)|/$")
# Python cannot bound what the other methods unpack.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def kind_of(name: str, content: bytes) -> str:
    """What a file holds outweighs what it is called."""
    named, start = KINDS.get(PurePosixPath(name).suffix.lower(), ""), content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        raise UnreadableError(Problem.EMPTY)
    if start.startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"\x1f\x8b"):
        return "gzip"
    if start.startswith(OLD_OFFICE):
        raise UnreadableError(Problem.OLD_WORD)
    if start.startswith(zips.ZIP_SIGNATURE) and named != "zip":
        named = "word" if b"word/document" in content else ""
    if b"netscape-bookmark-file" in start.replace(b"\0", b"")[:100].lower():
        return "bookmarks"
    # Some browsers unpack a .gz file as they save it, and keep its name.
    if named == "gzip":
        return kind_of(name[:-3], content)
    if not named:
        raise UnreadableError(Problem.UNKNOWN_FORMAT)
    return named


class Reader:
    """Parsers run in a process of their own, so that a file which exhausts time or memory fails alone."""

    def __init__(self, code_page: str) -> None:
        self.progress = 0.0  # through the file that is being read, from 0 to 1
        self._code_page = code_page
        self._process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process = None

    def read(
        self, name: str, content: bytes, *, charset: str = "", title: str = "", is_packed: bool = False
    ) -> Iterator[Entry]:
        """Never raises for a bad file: the problem is an entry. `title` is for a text that has none."""
        title = title or PurePosixPath(name).stem
        try:
            kind = kind_of(name, content)
            if kind in ("zip", "gzip") and is_packed:
                raise UnreadableError(Problem.NESTED_ARCHIVE)
            if kind == "zip":
                yield from self._unzip(content)
            elif kind == "gzip":
                yield from self.read(re.sub(r"(?i)\.gz$", "", name), _gunzip(content), is_packed=True)
            elif kind == "lines":
                yield from self._read_lines(name, decode(content, self._code_page))
            elif kind == "plain":
                yield Entry(name, from_plain(decode(content, charset or self._code_page), name=title))
            elif kind == "markdown":
                yield from self._parse(kind, name, title, decode(content, self._code_page).encode(), "utf-8")
            else:
                yield from self._parse(kind, name, title, content, charset)
        except UnreadableError as error:
            yield Entry(name, problem=error.problem)
        except (zips.TooManyFilesError, zips.UnpacksTooLargeError):
            yield Entry(name, problem=Problem.ARCHIVE_TOO_LARGE)
        except (*zips.DAMAGE, gzip.BadGzipFile):
            yield Entry(name, problem=Problem.DAMAGED)

    def _unzip(self, content: bytes) -> Iterator[Entry]:
        archive = zips.open_zip(content)
        for member in archive.infolist():
            self.progress = member.header_offset / len(content)
            name = member.filename.replace("\\", "/")
            if CLUTTER.search(name):
                continue
            if member.flag_bits & 1 or member.compress_type not in METHODS:
                yield Entry(name, problem=Problem.ENCRYPTED if member.flag_bits & 1 else Problem.DAMAGED)
                continue
            try:
                with archive.open(member) as file:
                    unpacked = file.read(member.file_size)
            except zips.DAMAGE:
                yield Entry(name, problem=Problem.DAMAGED)
            else:
                yield from self.read(name, unpacked, is_packed=True)

    def _read_lines(self, name: str, source: str) -> Iterator[Entry]:
        """JSON Lines: an object on each line, with `text`, and perhaps `title`, `id` and `tags`."""
        for number, line in enumerate(re.finditer(r"([^\r\n]*)(\r\n?|\n|$)", source), start=1):
            self.progress = line.end() / max(len(source), 1)
            if line[1].strip():
                try:
                    yield Entry(f"{name}:{number}", _line_text(line[1]))
                except UnreadableError as error:
                    yield Entry(f"{name}:{number}", problem=error.problem)

    def _parse(self, kind: str, name: str, title: str, content: bytes, charset: str) -> Iterator[Entry]:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-m", "feedback.texts.parsing"],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        timer, answer = threading.Timer(limits.MAX_READING_SECONDS, process.kill), b""
        timer.start()
        with suppress(OSError):
            process.stdin.write(f"{json.dumps([kind, name, title, len(content), charset])}\n".encode() + content)
            process.stdin.flush()
            answer = process.stdout.readline()
        timer.cancel()
        if not answer.endswith(b"\n"):
            self.close()
            raise UnreadableError(Problem.TOO_COSTLY)
        for entry in json.loads(answer):
            yield Entry(**entry | {"text": entry["text"] and Text(**entry["text"])})


def _gunzip(content: bytes) -> bytes:
    unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MAX_UNPACKED_BYTES + 1)
    if len(unpacked) > limits.MAX_UNPACKED_BYTES:
        raise UnreadableError(Problem.ARCHIVE_TOO_LARGE)
    return unpacked


def _line_text(line: str) -> Text:
    try:
        record = {key.strip().lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise UnreadableError(Problem.BAD_LINE) from error
    if not isinstance(record.get("text"), str):
        raise UnreadableError(Problem.BAD_LINE)
    tags = record.get("tags") or []
    text = from_plain(record["text"], title=str(record.get("title") or ""), name=str(record.get("id") or ""))
    return replace(text, tags=clean_tags(map(str, tags) if isinstance(tags, list) else str(tags).split(",")))
