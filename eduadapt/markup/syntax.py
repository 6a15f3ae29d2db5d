"""Markdown as teachers type it: with formulas, and with prices, products and blanks that are not markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, hr
from markdown_it.rules_inline import StateInline, emphasis

from eduadapt import limits

_BODY = rf"((?:\\.|[^\\$`]){{1,{limits.MAX_FORMULA_LENGTH}}}?)"
DISPLAY_FORMULA = re.compile(rf"\$\${_BODY}\$\$|\\\[((?:(?!\\\[).)+?)\\\]", re.DOTALL)
BRACKETED_FORMULA = re.compile(r"\\\(((?:(?!\\\().)+?)\\\)", re.DOTALL)
DOLLAR_FORMULA = re.compile(rf"(?<![\d$])\${_BODY}\$(?!\d)", re.DOTALL)
UNMATCHED = re.compile(r"\$+|\\[()\[\]]")
OPENING = re.compile(r"(?<!\\)\$|\\[(\[]")
WORD = re.compile(r"[^\W\d_]{3}|\s[^\W\d_]{2}\s")
HTML_PREFIX = "[html]"
RUN = re.compile(r"\*+|_+")


def make_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    # These would swallow a line such as "[1]: see page 4", and make a heading of a sum above its rule.
    parser.disable(["reference", "lheading"])
    interrupts = ["paragraph", "blockquote", "list"]
    parser.block.ruler.before("table", "formula", _formula_block, {"alt": interrupts})
    parser.block.ruler.at("hr", _rule_but_not_blank, {"alt": interrupts})
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def find_formulas(text: str) -> Iterator[re.Match[str]]:
    """The formulas in text that is not Markdown. The last group of each is its LaTeX.

    Such text was written where a lone dollar sign may mean nothing, so words between two of them are no formula.
    """
    at = 0
    while opening := OPENING.search(text, at):
        found = _formula_at(text, opening.start(), len(text))
        if found and found.re is DOLLAR_FORMULA and WORD.search(found[1]) and not re.search(r"[\\^]", found[1]):
            found = None
        if found:
            yield found
        at = (found or opening).end()


def _formula_at(source: str, start: int, end: int) -> re.Match[str] | None:
    if found := DISPLAY_FORMULA.match(source, start, end) or BRACKETED_FORMULA.match(source, start, end):
        return found
    found = DOLLAR_FORMULA.match(source, start, end)
    return found if found and _is_maths(found[1], following=source[found.end() : found.end() + 1]) else None


def _formula(state: StateInline, silent: bool) -> bool:
    source, start, end = state.src, state.pos, state.posMax
    if source[start] not in "$\\":
        return False
    found = _formula_at(source, start, end)
    if found and not silent:
        token = state.push("formula", "math", 0)
        token.content, token.markup = found[found.lastindex or 0], found[0]
        token.meta["display"] = found.re is DISPLAY_FORMULA
    elif not found and (found := UNMATCHED.match(source, start, end)) and not silent:
        state.pending += found[0]
    if found:
        state.pos = found.end()
    return found is not None


def _is_maths(between: str, *, following: str) -> bool:
    """Whether what stands between two dollar signs is a formula, and not the words between two prices."""
    if between[0].isspace() and between[-1].isspace():
        return bool(re.search(r"[\\^_]|^\s*[A-Za-z](?![A-Za-z])", between))
    if between[0].isspace() or between[-1].isspace():
        return False
    # As in $HOME/$USER, or "$5 ($x$)".
    return not (following.isalpha() and between[-1] in "/,;:.+-*=([")


def _formula_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A displayed formula on lines of its own, one of which could otherwise start a list with "+ 2"."""
    start = state.bMarks[line] + state.tShift[line]
    if state.is_code_block(line) or not state.src.startswith(("$$", "\\["), start):
        return False
    found = DISPLAY_FORMULA.match(state.src, start, state.eMarks[end - 1])
    if not found or re.search(r"\n\s*\n", found[0]):
        return False
    last = line + found[0].count("\n")
    if state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        state.push("paragraph_open", "p", 1)
        token = state.push("inline", "", 0)
        token.content, token.children = state.getLines(line, last + 1, state.blkIndent, False).strip(), []
        state.push("paragraph_close", "p", -1)
        state.line = last + 1
    return True


def _rule_but_not_blank(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return not state.src.startswith("_", state.bMarks[line] + state.tShift[line]) and hr(state, line, end, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    run = RUN.match(state.src, state.pos, state.posMax)
    if silent or not run:
        return False
    before, after = state.src[max(run.start() - 1, 0) : run.start()], state.src[run.end() : run.end() + 2]
    follows_value = before.isalnum() or before in (")", "]", "%", "$")
    is_product = run[0][0] == "*" and follows_value and re.match(r"[\d(]|[-−.]\d", after)
    # A blank, a name such as __init__, or a product such as 2*3.
    if run[0].startswith("__") or is_product:
        state.pending += run[0]
        state.pos = run.end()
        return True
    known = len(state.delimiters)
    emphasis.tokenize(state, silent)
    # The star in a*b opens nothing, but un**believ**able may have its bold.
    if follows_value and not (len(run[0]) == 2 and before.isalpha() and len(after) == 2 and after.isalpha()):
        for delimiter in state.delimiters[known:]:
            delimiter.open = False
    return True
