"""A document as it is kept: a title and plain paragraphs."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from eduadapt import limits
from feedback.texts.problems import Problem, UnreadableError

TITLE_LENGTH = 200
TAG_LENGTH = 80
LONGEST_HEADING = 120
# No hard-wrapped line is longer, so where one is, each line is a paragraph.
LONGEST_WRAPPED_LINE = 200
# Control characters, soft hyphens, byte-order marks and halves of surrogate pairs.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")
LIST_MARK = re.compile(r"\s*([-*•▪◦]|\d{1,3}[.)])\s+")


@dataclass(frozen=True)
class Text:
    title: str
    body: str  # paragraphs, with an empty line between them
    headings: list[str] = field(default_factory=list)  # the paragraphs that are headings
    tags: list[str] = field(default_factory=list)
    address: str = ""


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", UNPRINTABLE.sub("", text)).split())


def clean_tags(names: Iterable[str]) -> list[str]:
    tags = {name.casefold(): name for each in names if (name := one_line(each.replace(",", " "))[:TAG_LENGTH])}
    return list(tags.values())[: limits.MAX_DOCUMENT_TAGS]


def from_plain(text: str, *, title: str = "", name: str = "") -> Text:
    paragraphs: list[str] = []
    for block in re.split(r"\n\s*\n", "\n".join(text.splitlines())):
        lines = block.split("\n")
        is_wrapped = max(map(len, lines)) <= LONGEST_WRAPPED_LINE and not LIST_MARK.match(lines[-1])
        paragraphs += [block] if is_wrapped else lines
    return from_paragraphs(paragraphs, title=title, name=name)


def from_paragraphs(
    paragraphs: Iterable[str], *, headings: Iterable[str] = (), title: str = "", name: str = ""
) -> Text:
    """Without a title, a heading at the top serves as one, or else the file's name, or else the first words."""
    kept = [paragraph for each in paragraphs if (paragraph := one_line(each))]
    headings, title = set(map(one_line, headings)), one_line(title)
    if len(kept) > 1 and (kept[0] == title or (not title and (kept[0] in headings or _is_heading(kept[0])))):
        title = kept.pop(0)
    body = "\n\n".join(kept)
    if not any(map(str.isalpha, body)):
        raise UnreadableError(Problem.EMPTY)
    if len(body) > limits.MAX_DOCUMENT_LENGTH:
        raise UnreadableError(Problem.TOO_LONG)
    title = title or one_line(name) or opening(body, 60)
    return Text(title[:TITLE_LENGTH], body, sorted(headings.intersection(kept)))


def opening(body: str, length: int) -> str:
    return one_line(body) if len(body) <= length else one_line(body[:length]).rsplit(" ", 1)[0] + "…"


def fingerprint(body: str) -> str:
    """The same for one text in any format: it ignores case, spacing, punctuation, list marks and a title on top."""
    paragraphs = body.split("\n\n")
    below_title = list(dropwhile(_is_heading, paragraphs))
    if sum(map(len, below_title)) > 0.8 * len(body):
        paragraphs = below_title
    unmarked = "".join(each[mark.end() :] if (mark := LIST_MARK.match(each)) else each for each in paragraphs)
    return hashlib.sha256(
        re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", unmarked).casefold()).encode()
    ).hexdigest()


def _is_heading(paragraph: str) -> bool:
    return len(paragraph) <= LONGEST_HEADING and paragraph[-1] not in ".,:;"
