"""Teachers' text as HTML for a page, or as one plain line."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import tostring

from django.utils.html import escape, linebreaks
from django.utils.safestring import SafeString
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from eduadapt import limits
from eduadapt.markup.linear import linear
from eduadapt.markup.maths import to_mathml
from eduadapt.markup.sanitising import ALIGNMENTS, EMBEDDED_IMAGE, sanitise
from eduadapt.markup.syntax import make_parser

# A whole class reads the same few questions.
TEXTS_REMEMBERED = 1024

# Headings become bold paragraphs, since the text may stand anywhere in a page's outline.
# What scrolls sideways on a phone has to take the keyboard's focus.
FIXED_HTML = {
    "heading_open": "<p><strong>",
    "heading_close": "</strong></p>\n",
    "table_open": '<div class="table-responsive" tabindex="0"><table class="table table-sm table-bordered w-auto">',
    "table_close": "</table></div>\n",
}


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
    render = PARSER.renderInline if inline else PARSER.render
    return sanitise(render(_encodable(text).strip("\n"), {"inline": inline}))


def plain_text(text: str) -> str:
    """One line without markup. It is not HTML, and still needs escaping."""
    return _plain_text(str(text)[: limits.MAX_TEXT_LENGTH])


@lru_cache(TEXTS_REMEMBERED)
def _plain_text(text: str) -> str:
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
            math = to_mathml(token.content, display=token.meta["display"] and not env["inline"])
            if math is None:
                return f"<code>{escape(token.markup)}</code>"
            return tostring(math, encoding="unicode", short_empty_elements=False)
        case "image":
            address, words = str(token.attrs["src"]), escape("".join(_words(token.children or [])))
            if EMBEDDED_IMAGE.match(address):
                return f'<img class="img-fluid" src="{escape(address)}" alt="{words}">'
            # Loading it would tell another host who is reading.
            return f'<a href="{escape(address)}">{words or escape(address)}</a>'
        case "fence" | "code_block":
            return f'<pre tabindex="0"><code>{escape(token.content)}</code></pre>\n'
        case "th_open" | "td_open":
            alignment = ALIGNMENTS.get(str(token.attrs.get("style", "")).removeprefix("text-align:"))
            return f'<{token.tag} class="{alignment}">' if alignment else f"<{token.tag}>"
    return FIXED_HTML[token.type]


PARSER = make_parser()
for _kind in ("formula", "image", "fence", "code_block", "th_open", "td_open", *FIXED_HTML):
    PARSER.add_render_rule(_kind, _render_token)
