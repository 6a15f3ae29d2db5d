"""Imported HTML as Markdown that a teacher can edit or, where Markdown cannot say it, as sanitised HTML."""

import re
from collections.abc import Iterable, Iterator
from textwrap import indent
from xml.etree.ElementTree import Element

from markdown_it.token import Token

from eduadapt import limits
from eduadapt.markup.escaping import PARSER, escape_inline, escape_line_starts, from_plain
from eduadapt.markup.html_text import tree
from eduadapt.markup.sanitising import sanitise
from eduadapt.markup.syntax import HTML_PREFIX
from eduadapt.markup.tidying import Picture, tidy

SPACES = re.compile(r"[ \t\r\n\f]+")
ONLY_WORDS = re.compile(r"\s*+(?:<p>([^<&]*+)</p>\s*+|([^<&]*+))")
EMPHASES = {"strong": "**", "em": "*", "s": "~~"}
BLOCKS = {"p", "div", "blockquote", "ul", "ol", "pre", "hr", "table"}
# What the Markdown has to give back, besides the words, to count as saying the same.
COMPARED = {*EMPHASES, "a", "blockquote", "li", "td", "th", "img"}


class _NeedsHtmlError(Exception):
    pass


def from_html(html: str, picture: Picture) -> str:
    """Our text for imported HTML. `picture` gives the `media:` address of each source, or None if it is absent."""
    html = html.replace("\0", "").encode(errors="replace").decode()
    if words := ONLY_WORDS.fullmatch(html):
        return from_plain(SPACES.sub(" ", words[1] or words[2] or ""))
    html = tidy(html, picture)
    if len(html) > 2 * limits.MAX_TEXT_LENGTH:
        # Too long to be stored, and sanitising deeply nested tags takes more than linear time.
        return from_plain(html)
    html = str(sanitise(html)).strip()
    root = tree(html)
    try:
        markdown = "\n\n".join(_blocks(root))
    except _NeedsHtmlError:
        return HTML_PREFIX + html
    is_plain = all(element.tag in ("div", "p", "br") for element in root.iter())
    if is_plain or _squeezed(_outline(root)) == _squeezed(_parsed_outline(PARSER.parse(markdown))):
        return markdown
    return HTML_PREFIX + html


def _blocks(parent: Element) -> Iterator[str]:
    run = Element("p")
    run.text = parent.text
    for child in parent:
        if child.tag in BLOCKS:
            yield from _paragraph(run)
            yield from _block(child)
            run = Element("p")
            run.text = child.tail
        else:
            run.append(child)
    yield from _paragraph(run)


def _paragraph(run: Element) -> Iterator[str]:
    if text := "\n".join(line.strip(" ") for line in _inline(run).split("\n")).strip():
        yield escape_line_starts(text)


def _block(element: Element) -> Iterator[str]:
    match element.tag:
        case "blockquote":
            yield indent("\n\n".join(_blocks(element)), "> ", lambda line: True)
        case "ul" | "ol":
            yield _list(element)
        case "pre":
            yield f"```\n{_code(element).strip(chr(10))}\n```"
        case "hr":
            yield "---"
        case "table":
            yield _table(element)
        case _:
            yield from _blocks(element)


def _list(element: Element) -> str:
    start = element.get("start", "1")
    if element.get("type", "1") != "1" or not re.fullmatch(r"[0-9]{1,6}", start):
        raise _NeedsHtmlError
    items = []
    for number, item in enumerate(element, int(start)):
        marker = f"{number}. " if element.tag == "ol" else "- "
        items.append(marker + indent("\n\n".join(_blocks(item)), " " * len(marker)).lstrip(" "))
    return "\n".join(items)


def _table(table: Element) -> str:
    cells = [cell for row in table.iter("tr") for cell in row]
    if not cells or any(cell.get(span, "1") != "1" for cell in cells for span in ("colspan", "rowspan")):
        raise _NeedsHtmlError
    rows = [[" ".join(_blocks(cell)).replace("|", r"\|") for cell in row] for row in table.iter("tr")]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(parent: Element) -> str:
    # Lines are escaped together, since a formula may run across a break.
    parts, text = [], SPACES.sub(" ", parent.text or "")
    for child in parent:
        if child.tag == "br":
            text += "\n"
        else:
            parts += [escape_inline(text), _phrase(child)]
            text = ""
        text += SPACES.sub(" ", child.tail or "")
    return "".join([*parts, escape_inline(text)])


def _phrase(element: Element) -> str:
    match element.tag:
        case "img":
            words = escape_inline(element.get("alt", "")).replace("[", "&#91;").replace("]", "&#93;")
            return f"![{words}]({element.get('src', '')})"
        case "a":
            return f"[{_inline(element)}]({PARSER.normalizeLink(element.get('href', ''))})"
        case "code":
            return f"`{SPACES.sub(' ', _code(element))}`"
        case tag if tag in EMPHASES:
            text = _inline(element)
            words = text.strip()
            return text.replace(words, f"{EMPHASES[tag]}{words}{EMPHASES[tag]}", 1) if words else text
    raise _NeedsHtmlError


def _code(element: Element) -> str:
    if any(child.tag not in ("br", "code") for child in element):
        raise _NeedsHtmlError
    lines = (("\n" if child.tag == "br" else _code(child)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(lines)


def _outline(element: Element) -> str:
    inside = (element.text or "") + "".join(_outline(child) + (child.tail or "") for child in element)
    is_compared = element.tag in COMPARED and (element.tag not in EMPHASES or inside.strip())
    return f"\0{element.tag}{inside}\0" if is_compared else inside


def _parsed_outline(tokens: Iterable[Token]) -> str:
    parts = []
    for token in tokens:
        if token.tag in COMPARED:
            parts.append({1: f"\0{token.tag}", 0: f"\0{token.tag}\0", -1: "\0"}[token.nesting])
        elif token.children:
            parts.append(_parsed_outline(token.children))
        else:
            parts.append(token.markup if token.type == "formula" else token.content)
    return "".join(parts)


def _squeezed(text: str) -> str:
    return "".join(text.split())
