"""Our text as HTML for another system, which draws formulas itself and keeps files at addresses of its own."""

import re
from collections.abc import Callable, Sequence
from html import escape

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from eduadapt.markup.html_text import rewrite
from eduadapt.markup.media import PLAYERS, STORED, media_html
from eduadapt.markup.rendering import CODE_OR_TABLE, plain_text
from eduadapt.markup.syntax import HTML_PREFIX, make_parser

Address = Callable[[str], str | None]

ONLY_WORDS = re.compile(r"[^\W\d_][^\\`*_$~<>&\[\n]*+")
TABLE_OPEN = '<table class="table table-bordered">'


def to_html(text: str, address: Address, *, inline: bool = False) -> str:
    """`address` says where the stored file of a name will be, or None to leave only its description."""
    text = text.strip()
    if ONLY_WORDS.fullmatch(text):
        return text if inline else f"<p>{text}</p>"
    if text.startswith(HTML_PREFIX):
        html = rewrite(
            text.removeprefix(HTML_PREFIX),
            lambda found: _formula(found[found.lastindex or 0], found[0]),
            lambda source, words: _media(source, words, address),
        )
    else:
        render = PARSER.renderInline if inline and not CODE_OR_TABLE.search(text) else PARSER.render
        html = render(text, {"address": address})
    return html.replace("<table>", TABLE_OPEN).strip()


def _formula(latex: str, typed: str) -> str:
    # Few systems take single dollar signs for maths.
    return escape(rf"\({latex}\)" if re.match(r"\$[^$]", typed) else typed, quote=False)


def _media(source: str, words: str, address: Address) -> str:
    stored = STORED.fullmatch(source)
    if not stored:
        return media_html(source, words)
    place = address(stored[1])
    if place is None:
        return escape(f"[{words or '…'}]")
    if player := PLAYERS.get(stored[2]):
        return f'<{player} controls="true" title="{escape(words)}"><source src="{escape(place)}"></{player}>'
    return f'<img class="img-fluid" src="{escape(place)}" alt="{escape(words)}">'


def _render_token(renderer: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    token = tokens[at]
    if token.type == "formula":
        return _formula(token.content, token.markup)
    return _media(str(token.attrs["src"]), plain_text(token.content), env["address"])


PARSER = make_parser()
for _kind in ("formula", "image"):
    PARSER.add_render_rule(_kind, _render_token)
