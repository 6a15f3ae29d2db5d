"""Plain text as Markdown that shows the same, with as few backslashes as will do."""

import re

from eduadapt import limits
from eduadapt.markup.syntax import HTML_PREFIX, find_formulas, make_parser

PARSER = make_parser()
# A backslash before a bracket would open a formula, so brackets are written as character references.
SPECIAL = re.compile(r"[\\`*_$]|~(?=~)|(?<=~)~|<(?=[^\s<>]*+>)|&(?=#?\w++;)|(?<=\])\(")
# Pasted text may have a no-break space between all its words, and would not wrap on a phone.
GLUED_WORDS = re.compile(r"(?<=[^\s\d])\xa0(?=[^\W\d])")
BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=>|[-+*](?:\s|$)|#{1,6}(?:\s|$)|[-|:*][-|:* ]++$))", re.MULTILINE
)


def from_plain(text: str) -> str:
    """Our text for plain text. Formulas, line breaks, indents and gap markers such as [[1]] stay."""
    lines = escape_inline(re.sub(r"\r\n?", "\n", text).strip()).split("\n")
    return escape_line_starts("\n".join(map(_with_fixed_indent, lines)))


def _with_fixed_indent(line: str) -> str:
    words = line.strip()
    return words and "\xa0" * len(line[: line.index(words)].expandtabs(4)) + words


def escape_inline(text: str) -> str:
    text = GLUED_WORDS.sub(" ", text)
    if not SPECIAL.search(text):
        return text
    as_typed, escaped, formulas, at = [], [], [], 0
    for found in find_formulas(text):
        formulas.append(found[0].replace("\n", " ").replace("\xa0", " "))
        as_typed += [text[at : found.start()], formulas[-1]]
        escaped += [_escaped(text[at : found.start()]), formulas[-1]]
        at = found.end()
    plain, careful = "".join([*as_typed, text[at:]]), "".join([*escaped, _escaped(text[at:])])
    return plain if plain == careful or _shows_as_typed(plain, formulas) else careful


def escape_line_starts(text: str) -> str:
    text = BLOCK_START.sub(lambda start: start[0] + "\\", text)
    return "&#91;" + text[1:] if text.startswith(HTML_PREFIX) else text


def _escaped(text: str) -> str:
    return SPECIAL.sub(lambda sign: "&#40;" if sign[0] == "(" else "\\" + sign[0], text)


def _shows_as_typed(text: str, formulas: list[str]) -> bool:
    if len(text) > limits.MAX_TEXT_LENGTH or re.search(r"```|~~~|\\\n", text) or (formulas and "\n\n" in text):
        return False
    tokens = PARSER.parseInline(text)[0].children or []
    shown = "".join(token.markup if token.type == "formula" else token.content for token in tokens)
    found = [token.markup for token in tokens if token.type == "formula"]
    return found == formulas and "".join(shown.split()) == "".join(text.split())
