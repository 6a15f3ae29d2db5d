"""The paragraphs of HTML, Markdown and Word files, and the links in a browser's bookmarks."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
import trafilatura
from lxml import etree, html
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from trafilatura.metadata import extract_title

from eduadapt import limits
from feedback.texts.entries import Entry, link
from feedback.texts.plain import Text, clean_tags, from_paragraphs, one_line

# HTML's names, and those of trafilatura's output.
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
BLOCKS = HEADINGS | {"p", "div", "li", "dt", "dd", "pre", "blockquote", "tr", "item", "list", "quote", "row"}
SPACED = {"br", "td", "th", "lb", "cell"}
UNSEEN = ("script", "style", "template")
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is stored a second time, for older programs.
WORD_UNSEEN = (f"{WORD}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
LATER_CELL_OF_SIMPLE_ROW = "parent::w:tc[preceding-sibling::w:tc[1]//w:p and not(../w:tc[count(.//w:p) > 1])]"
WORD_SIGNS = {f"{WORD}tab": " ", f"{WORD}br": " ", f"{WORD}cr": " ", f"{WORD}noBreakHyphen": "-"}


def read_html(source: str, name: str) -> Text:
    """The article, without the site's menus, comments and footer."""
    page = _parse(source)
    title, on_tab = extract_title(page) or "", one_line(page.findtext(".//title") or "")
    # Where the tab says "Tides | Sea school", a heading "Sea school" names the site and not the page.
    if on_tab.casefold().endswith(title.casefold()):
        title = on_tab
    article: Any = trafilatura.bare_extraction(page, include_comments=False)
    return _text(etree.Element("body") if article is None else article.body, name, title)


def read_markdown(source: str, name: str) -> Text:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(front_matter_plugin)
    # Option-space types a no-break space, after which "#" would start no heading.
    return _text(_parse("<body>" + markdown.render(source.replace("\xa0", " "))).body, name)


def read_bookmarks(source: str) -> list[Entry]:
    # The format never closes its tags, which would nest each link deeper than the last.
    anchors = (
        _parse(line).find(".//a") for line in re.findall(r"(?is)<a\s.*?</a>", source)[: limits.MAX_BATCH_DOCUMENTS]
    )
    return [
        link(each.get("href", ""), each.text_content(), clean_tags(each.get("tags", "").split(","))) for each in anchors
    ]


def read_word(content: bytes, name: str) -> Text:
    """The body, its text boxes and a line for each row of a table, with tracked changes accepted and no hidden text."""
    document = docx.Document(io.BytesIO(content))
    styles = {each.style_id for each in document.styles if (each.name or "").startswith(("Heading", "Title"))}
    body = document.element.body
    etree.strip_elements(body, *WORD_UNSEEN)
    for run in body.xpath(".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]"):
        run.clear()
    paragraphs: list[str] = []
    headings = []
    for paragraph in body.xpath(".//w:p"):
        parts = paragraph.xpath(f".//w:r[count(ancestor::w:p) = {len(paragraph.xpath('ancestor::w:p')) + 1}]/*")
        words = "".join(each.text or "" if each.tag == f"{WORD}t" else WORD_SIGNS.get(each.tag, "") for each in parts)
        if paragraph.xpath(LATER_CELL_OF_SIMPLE_ROW):
            paragraphs[-1] += f" {words}"
        else:
            paragraphs.append(words)
        if paragraph.style in styles:
            headings.append(words)
    return from_paragraphs(paragraphs, headings=headings, name=name)


def _parse(source: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return html.document_fromstring(source.encode(), parser)


def _text(root: Any, name: str, title: str = "") -> Text:
    etree.strip_elements(root, *UNSEEN, with_tail=False)
    blocks = list(_blocks(root))
    headings = [text for text, is_heading in blocks if is_heading]
    return from_paragraphs((text for text, _ in blocks), headings=headings, title=title, name=name)


def _blocks(root: Any) -> Iterator[tuple[str, bool]]:
    """Each run of text between the edges of blocks, and whether it is a heading."""
    parts: list[str] = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCKS or element is root:
            yield "".join(parts), event == "end" and element.tag in HEADINGS
            parts.clear()
        parts += [" " * (element.tag in SPACED), (element.text if event == "start" else element.tail) or ""]
