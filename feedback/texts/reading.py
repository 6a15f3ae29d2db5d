"""Tell what a file is, and find the documents or links in it."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from bs4.dammit import EncodingDetector

from eduadapt import limits
from eduadapt.tables import zips
from feedback.texts.entries import Entry, decode
from feedback.texts.lines import line_text, numbered_lines
from feedback.texts.plain import Text, from_plain
from feedback.texts.problems import Problem, UnreadableError
from feedback.texts.sandbox import Sandbox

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
GZIP = b"\x1f\x8b"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# What Windows, macOS and Word leave in a folder.
CLUTTER = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)|/$")


def kind_of(name: str, content: bytes) -> str:
    """What a file holds outweighs what it is called."""
    named, start = KINDS.get(PurePosixPath(name).suffix.lower(), ""), content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        raise UnreadableError(Problem.EMPTY)
    if start.startswith(b"%PDF-"):
        return "pdf"
    if content.startswith(GZIP):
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
    def __init__(self, code_page: str) -> None:
        self.progress = 0.0  # through the file that is being read, from 0 to 1
        self._code_page = code_page
        self._sandbox = Sandbox("feedback.texts.parsing.parse")

    def close(self) -> None:
        self._sandbox.close()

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
                yield from self.read(
                    re.sub(r"(?i)\.gz$", "", name), gunzip(content, limits.MAX_UNPACKED_BYTES), is_packed=True
                )
            elif kind == "lines":
                yield from self._read_lines(name, decode(content, self._code_page))
            elif kind == "plain":
                yield Entry(name, from_plain(decode(content, charset or self._code_page), name=title))
            elif kind in ("pdf", "word"):
                yield from self._parse(kind, name, title, content)
            else:
                declared = kind != "markdown" and EncodingDetector.find_declared_encoding(content, is_html=True)
                source = decode(content, charset or declared or self._code_page)
                yield from self._parse(kind, name, title, source.encode(errors="replace"))
        except UnreadableError as error:
            yield Entry(name, problem=error.problem)
        except (zips.TooManyFilesError, zips.UnpacksTooLargeError):
            yield Entry(name, problem=Problem.ARCHIVE_TOO_LARGE)
        except zips.DAMAGE:
            yield Entry(name, problem=Problem.DAMAGED)

    def _unzip(self, content: bytes) -> Iterator[Entry]:
        archive = zips.open_zip(content)
        for member in archive.infolist():
            self.progress = member.header_offset / len(content)
            name = member.filename.replace("\\", "/")
            if CLUTTER.search(name):
                continue
            if member.flag_bits & 1 or member.compress_type not in zips.METHODS:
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
        for number, line in numbered_lines(source):
            self.progress = line.end() / len(source)
            try:
                yield Entry(f"{name}:{number}", line_text(line[0]))
            except UnreadableError as error:
                yield Entry(f"{name}:{number}", problem=error.problem)

    def _parse(self, kind: str, name: str, title: str, content: bytes) -> Iterator[Entry]:
        for entry in self._sandbox.parse(content, kind, name, title, seconds=limits.MAX_READING_SECONDS):
            yield Entry(**entry | {"text": entry["text"] and Text(**entry["text"])})


def gunzip(content: bytes, most: int) -> bytes:
    """What is not gzipped is returned as it is."""
    if not content.startswith(GZIP):
        return content
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(Problem.DAMAGED) from error
    if len(unpacked) > most:
        raise UnreadableError(Problem.ARCHIVE_TOO_LARGE)
    return unpacked
