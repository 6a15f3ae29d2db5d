"""A PDF holds lines, not paragraphs, so these are told by where lines end early."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from pypdf import PdfReader

from eduadapt import limits
from feedback.texts.plain import LIST_MARK, Text, from_paragraphs, one_line
from feedback.texts.problems import Problem, UnreadableError

PAGE_NUMBER = re.compile(r"\W*\d{1,4}\W*")
# What a browser prints on each page: the date with the title, and the address with "1/3".
BROWSER_MARGIN = re.compile(r"\d+[./-]\d+[./-]\d+, \d+:\d\d.*|\w+:\S+ \d+/\d+")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def read_pdf(content: bytes, name: str) -> Text:
    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableError(Problem.ENCRYPTED)
    pages, length = [], 0
    for page in reader.pages:
        text = page.extract_text().translate(LIGATURES)
        if (length := length + len(text)) > 2 * limits.MAX_DOCUMENT_LENGTH:
            raise UnreadableError(Problem.TOO_LONG)
        pages.append([line for each in text.splitlines() if (line := one_line(each))])
    kept = _without_margins(pages)
    # A scan may have a typed cover, or a stamp on each page.
    if 2 * sum(map(bool, kept)) < max(len(kept), 1):
        raise UnreadableError(Problem.SCANNED)
    return from_paragraphs(_paragraphs([line for page in kept for line in page]), name=name)


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and the header or footer that most pages repeat."""
    pages = [page[:-2] + [line for line in page[-2:] if not BROWSER_MARGIN.fullmatch(line)] for page in pages]
    repeats = Counter(shape for page in pages for shape in {_shape(line) for line in page[:1] + page[-1:]})

    def is_margin(line: str) -> bool:
        return bool(PAGE_NUMBER.fullmatch(line)) or repeats[_shape(line)] > max(2, len(pages) / 2)

    return [[line for at, line in enumerate(page) if 0 < at < len(page) - 1 or not is_margin(line)] for page in pages]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "", line)


def _paragraphs(lines: list[str]) -> Iterator[str]:
    width = sorted(map(len, lines))[int(0.9 * len(lines))]
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        runs_on = following[:1].islower()
        parts.append(line[:-1] if runs_on and re.search(r"\w-$", line) else f"{line} ")
        ends_early = len(line) < width * (0.85 if line[-1] in '.!?:"”' else 0.6)
        if not following or LIST_MARK.match(following) or (ends_early and not runs_on):
            yield "".join(parts)
            parts.clear()
