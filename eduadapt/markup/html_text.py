"""Text that is written in HTML, for what Markdown cannot say."""

import re
from collections.abc import Callable
from html import escape, unescape
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

from eduadapt.markup.linear import LOWERED, RAISED, linear, script
from eduadapt.markup.maths import formula_html, to_mathml
from eduadapt.markup.media import media_html
from eduadapt.markup.sanitising import sanitise
from eduadapt.markup.syntax import DISPLAY_FORMULA, find_formulas

# What scrolls sideways on a phone has to take the keyboard's focus.
TABLE_OPEN = '<div class="table-responsive" tabindex="0"><table class="table table-sm table-bordered w-auto">'
TABLE_CLOSE = "</table></div>\n"
FIXED_HTML = {"<table>": TABLE_OPEN, "</table>": TABLE_CLOSE, "<pre>": '<pre tabindex="0">'}
BLOCKS = "blockquote|caption|dd|div|dl|dt|hr|li|ol|p|pre|table|tbody|tfoot|thead|tr|ul"
DEEPEST = 40

# These read only the sanitiser's output, in which every tag is complete and every value is in double quotes.
TAG = re.compile(r'(<(?!br>)(/?)([a-z]+)(?:[^">]|"[^"]*+")*+>)')
ATTRIBUTE = re.compile(r' ([a-z-]+)="([^"]*)"')
BLOCK_EDGES = re.compile(rf"(?:</?(?:{BLOCKS})\b[^>]*>\s*)+")


class _TreeReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder, self.depth = TreeBuilder(), 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.depth += 1
        if self.depth <= DEEPEST:
            self.builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in ("br", "hr", "img"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if self.depth <= DEEPEST:
            self.builder.end(tag)
        self.depth -= 1

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


def tree(sanitised: str) -> Element:
    reader = _TreeReader()
    reader.feed(f"<div>{sanitised}</div>")
    return reader.builder.close()


def rewrite(html: str, formula: Callable[[re.Match[str]], str], media: Callable[[str, str], str]) -> str:
    """Sanitised HTML, with each formula and each picture or recording (by its address and words) replaced."""
    text, *rest = TAG.split(sanitise(html))
    parts, literal_depth = [_with_formulas(text, formula)], 0
    for tag, closing, name, text in zip(*[iter(rest)] * 4, strict=True):
        if name in ("code", "pre", "math"):
            literal_depth += -1 if closing else 1
        elif name in ("img", "audio", "video"):
            values = {key: unescape(value) for key, value in ATTRIBUTE.findall(tag)}
            tag = "" if closing else media(values.get("src", ""), values.get("alt") or values.get("aria-label", ""))
        parts += [tag, text if literal_depth else _with_formulas(text, formula)]
    return "".join(parts)


def _with_formulas(html: str, formula: Callable[[re.Match[str]], str]) -> str:
    # Editors break a long formula over lines, so it may run across a <br>.
    text = unescape(html.replace("\n", " ").replace("<br>", "\n"))
    parts, at = [], 0
    for found in find_formulas(text):
        parts += [escape(text[at : found.start()], quote=False).replace("\n", "<br>"), formula(found)]
        at = found.end()
    return "".join([*parts, escape(text[at:], quote=False).replace("\n", "<br>")])


def render(html: str, *, inline: bool) -> str:
    def formula(found: re.Match[str]) -> str:
        return formula_html(found[found.lastindex or 0], found[0], display=found.re is DISPLAY_FORMULA and not inline)

    page = rewrite(html, formula, media_html)
    return TAG.sub(lambda tag: FIXED_HTML.get(tag[0], tag[0]), page)


def without_blocks(html: str) -> str:
    """The same lines in phrasing content."""

    def code(block: re.Match[str]) -> str:
        lines = TAG.sub("", block[1]).strip("\n").replace("\n", "<br>").replace("  ", "\xa0\xa0")
        return f"<p><code>{lines}</code></p>"

    html = re.sub(r"<pre\b[^>]*>(.*?)</pre>", code, sanitise(html), flags=re.DOTALL)
    html = re.sub(r"</?t[dh]\b[^>]*>", "", re.sub(r"</t[dh]>\s*(?=<t[dh]\b)", " | ", html))
    return "<br>".join(line for line in BLOCK_EDGES.split(html) if line.strip())


def words(html: str) -> str:
    def formula(found: re.Match[str]) -> str:
        math = to_mathml(found[found.lastindex or 0])
        return escape(found[0] if math is None else linear(math))

    return _words(tree(rewrite(html, formula, lambda address, alt: escape(alt))))


def _words(element: Element) -> str:
    if element.tag == "math":
        try:
            return linear(element)
        except IndexError:  # a power or a root that lacks a part
            return "".join(element.itertext())
    text = (element.text or "") + "".join(_words(child) + (child.tail or "") for child in element)
    if element.tag in ("sup", "sub"):
        return script(text.replace("-", "−"), RAISED, "^") if element.tag == "sup" else script(text, LOWERED, "_")
    return f" {text} " if element.tag in ("br", "td", "th", *BLOCKS.split("|")) else text
