"""Teachers' text as HTML for a page, or as one plain line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from django.utils.html import escape, linebreaks
from django.utils.safestring import SafeString
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from eduadapt import limits
from eduadapt.markup import html_text
from eduadapt.markup.linear import linear
from eduadapt.markup.maths import formula_html, to_mathml
from eduadapt.markup.media import media_html
from eduadapt.markup.sanitising import ALIGNMENTS, sanitise
from eduadapt.markup.syntax import HTML_PREFIX, make_parser

# A whole class reads the same few questions.
TEXTS_REMEMBERED = 1024

# Headings become bold paragraphs, since the text may stand anywhere in a page's outline.
FIXED_HTML = {
    "heading_open": "<p><strong>",
    "heading_close": "</strong></p>\n",
    "table_open": html_text.TABLE_OPEN,
    "table_close": html_text.TABLE_CLOSE,
}
CODE_OR_TABLE = re.compile(r"^```.*\n|\n\| ?:?-+:? ?\|", re.MULTILINE)


def render_markdown(text: str) -> SafeString:
    """Paragraphs, lists, tables, code and maths. Text past the length limit shows as typed."""
    if len(text) > limits.MAX_TEXT_LENGTH:
        return sanitise(linebreaks(_encodable(text), autoescape=True))
    return _render(str(text), inline=False)


def render_inline(text: str) -> SafeString:
    """Phrasing content only, fit for a label or a table cell."""
    return escape(_encodable(text)) if len(text) > limits.MAX_TEXT_LENGTH else _render(str(text), inline=True)


@lru_cache(TEXTS_REMEMBERED)
def _render(text: str, *, inline: bool) -> SafeString:
    text = _encodable(text).strip("\n")
    if text.startswith(HTML_PREFIX):
        page = html_text.render(text.removeprefix(HTML_PREFIX), inline=inline)
    elif inline and not CODE_OR_TABLE.search(text):
        return sanitise(PARSER.renderInline(text, {"inline": True}))
    else:
        page = PARSER.render(text, {"inline": inline})
    return sanitise(html_text.without_blocks(page) if inline else page)


def plain_text(text: str) -> str:
    """One line without markup. It is not HTML, and still needs escaping."""
    return _plain_text(str(text)[: limits.MAX_TEXT_LENGTH])


@lru_cache(TEXTS_REMEMBERED)
def _plain_text(text: str) -> str:
    if text.startswith(HTML_PREFIX):
        return " ".join(html_text.words(_encodable(text).removeprefix(HTML_PREFIX)).split())
    # On a single line, such as an option, "> 5" and "- 3" mean what they say.
    is_one_line = "\n" not in text.strip() and not text.startswith("#")
    parse = PARSER.parseInline if is_one_line else PARSER.parse
    return " ".join("".join(_words(parse(_encodable(text)))).split())


def _words(tokens: Iterable[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "formula":
            math = to_mathml(token.content)
            yield token.markup if math is None else linear(math)
        elif token.children:
            yield from _words(token.children)
        else:
            yield token.content
        if token.block or token.tag == "br":
            yield " "


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _render_token(renderer: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    token = tokens[at]
    match token.type:
        case "formula":
            return formula_html(token.content, token.markup, display=token.meta["display"] and not env["inline"])
        case "image":
            return media_html(str(token.attrs["src"]), "".join(_words(token.children or [])))
        case "fence" | "code_block":
            return f'<pre tabindex="0"><code>{escape(token.content)}</code></pre>\n'
        case "th_open" | "td_open":
            alignment = ALIGNMENTS.get(str(token.attrs.get("style", "")).removeprefix("text-align:"))
            return f'<{token.tag} class="{alignment}">' if alignment else f"<{token.tag}>"
    return FIXED_HTML[token.type]


PARSER = make_parser()
for _kind in ("formula", "image", "fence", "code_block", "th_open", "td_open", *FIXED_HTML):
    PARSER.add_render_rule(_kind, _render_token)
