"""HTML from another system, respelled in the few tags that we keep. It still has to be sanitised."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

from django.utils.translation import gettext as _

from eduadapt.markup.media import EMBEDDED_IMAGE
from eduadapt.markup.sanitising import HTML_TAGS, MATHML_TAGS

Picture = Callable[[str], str | None]

KEPT = {*HTML_TAGS.split(), *MATHML_TAGS.split()}
RENAMED = {
    **{"b": "strong", "i": "em", "cite": "em", "var": "em", "dfn": "em", "ins": "u", "del": "s", "strike": "s"},
    **{"tt": "code", "kbd": "code", "samp": "code", "menclose": "mrow", "none": "mrow", "semantics": "mrow"},
    **dict.fromkeys(("center", "section", "article", "figure", "figcaption", "details", "summary", "address"), "div"),
}
STYLES = {
    "u": re.compile(r"text-decoration(-line)?:underline"),
    "s": re.compile(r"text-decoration(-line)?:line-through"),
    "strong": re.compile(r"font-weight:(bold|[6-9]00)"),
    "em": re.compile(r"font-style:italic"),
    "sub": re.compile(r"vertical-align:sub"),
    "sup": re.compile(r"vertical-align:super"),
}
# Canvas's editor letters a list by its style, and options such as "I and II only" depend on it.
LIST_STYLE = re.compile(r"list-style(?:-type)?:([a-z-]+)")
LIST_TYPES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
UNSEEN = {"script", "style", "title", "template", "annotation", "annotation-xml"}
VOID = {"img", "br", "hr", "source", "embed", "input", "meta", "link", "col", "wbr", "track", "param"}
ELSEWHERE = re.compile(r"(https?:)?//", re.IGNORECASE)
# Teachers type "a<b" into HTML, and a browser would take the rest of the line for a tag.
LONE_BRACKET = re.compile(
    r"""<(?!/?[A-Za-z][\w:-]*+(?:\s*+[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?+)*+[\s;"]*+/?>)"""
)
# Python's parser takes quadratic time over those that are never closed.
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?", re.DOTALL)
DRAWING = re.compile(r"<svg\b(?:(?!<svg\b).)*?</svg>", re.DOTALL)


def tidy(html: str, picture: Picture) -> str:
    html = DRAWING.sub(_drawing_as_picture, COMMENT.sub("", html))
    tidier = _Tidier(picture)
    tidier.feed(LONE_BRACKET.sub("&lt;", html))
    tidier.close()
    return "".join(tidier.parts)


def _drawing_as_picture(drawing: re.Match[str]) -> str:
    """As a picture's source, SVG can neither run script nor load anything."""
    svg = drawing[0] if "xmlns=" in drawing[0] else '<svg xmlns="http://www.w3.org/2000/svg"' + drawing[0][4:]
    return f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode(errors="replace")).decode()}">'


class _Tidier(HTMLParser):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.picture = picture
        self.parts: list[str] = []
        self.closings: defaultdict[str, list[str]] = defaultdict(list)
        # Nothing is kept until this element, which is open so many times, ends.
        self.unseen, self.unseen_depth = "", 0
        # The words of a player that has not yet named its source.
        self.player: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, values = tag.rpartition(":")[2] if tag != "o:p" else "span", {name: value or "" for name, value in attrs}
        style = values.get("style", "").replace(" ", "").lower()
        if self.unseen:
            self.unseen_depth += tag == self.unseen
            if tag == "source" and self.player is not None and values.get("src"):
                self.parts.append(self._media(values["src"], self.player))
                self.player = None
        elif tag in UNSEEN or "display:none" in style or "hidden-readable" in values.get("class", ""):
            self._pass_over(tag)
        elif tag in ("img", "audio", "video", "iframe", "embed", "object"):
            self._start_media(tag, values)
        else:
            if tag == "ol" and (named := LIST_STYLE.search(style)):
                values["type"] = LIST_TYPES.get(named[1], "1")
            opening, closing = self._respelled(tag, values)
            styles = [name for name, pattern in STYLES.items() if pattern.search(style)] if style else []
            self.parts += [opening, *(f"<{name}>" for name in styles)]
            self.closings[tag].append("".join(f"</{name}>" for name in reversed(styles)) + closing)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2] if tag != "o:p" else "span"
        if self.unseen:
            self.unseen_depth -= tag == self.unseen
            if not self.unseen_depth:
                self.unseen, self.player = "", None
        elif self.closings[tag]:
            self.parts.append(self.closings[tag].pop())

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.parts.append(escape(data, quote=False))

    def _pass_over(self, tag: str) -> None:
        if tag not in VOID:
            self.unseen, self.unseen_depth = tag, 1

    def _start_media(self, tag: str, values: dict[str, str]) -> None:
        address = values.get("src") or values.get("data", "")
        words = values.get("alt") or values.get("aria-label") or values.get("title", "")
        latex = values.get("data-equation-content")
        if latex or "equation_image" in values.get("class", ""):
            latex = latex or values.get("title") or words.removeprefix("LaTeX:")
            self.parts.append(rf"\({escape(latex.strip(), quote=False)}\)")
        elif address:
            self.parts.append(self._media(address, words))
        elif tag in ("audio", "video"):
            self.player = words
        self._pass_over(tag)

    def _media(self, address: str, words: str) -> str:
        address, words = address.strip(), " ".join(words.split())
        if stored := self.picture(address) or (EMBEDDED_IMAGE.match(address) and address):
            return f'<img src="{escape(stored)}" alt="{escape(words)}">'
        if ELSEWHERE.match(address):
            return f'<a href="{escape(address)}">{escape(words or address)}</a>'
        name = words or ("" if address.startswith("data:") else unquote(address.partition("?")[0].rpartition("/")[2]))
        return escape(_("[missing: %(name)s]") % {"name": name or "?"})

    def _respelled(self, tag: str, values: dict[str, str]) -> tuple[str, str]:
        """What opens and what closes an element."""
        if re.fullmatch(r"h[1-6]", tag):
            return "<p><strong>", "</strong></p>"
        if tag == "mfenced":
            opening, closing = escape(values.get("open", "(")), escape(values.get("close", ")"))
            return f"<mrow><mo>{opening}</mo>", f"<mo>{closing}</mo></mrow>"
        if tag == "a" and not re.match(r"https?:|//|mailto:", address := values.get("href", "").strip(), re.IGNORECASE):
            # A link to a file of the question's own is how Moodle and Canvas embed a recording.
            stored = address and not re.match(r"#|javascript:", address) and self.picture(address)
            return "", f' <img src="{escape(stored)}" alt="">' if stored else ""
        name = RENAMED.get(tag, tag)
        if name not in KEPT:
            return "", ""
        kept = "".join(
            f' {key}="{escape(value)}"'
            for key, value in values.items()
            if key.isalpha() and key not in ("style", "class")
        )
        return f"<{name}{kept}>", "" if name in VOID else f"</{name}>"
