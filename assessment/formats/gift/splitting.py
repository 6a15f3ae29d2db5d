"""A GIFT file cut into its questions, with every sign that is only text hidden from the syntax."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment.formats.moodle.cloze import GAP_START
from assessment.formats.moodle.text import topic_of
from eduadapt.markup.syntax import find_formulas

# Lone surrogates stand in for the signs, since no decoded text holds one.
SIGNS = ":#={}~\n"
HIDE = {ord(sign): 0xD800 + place for place, sign in enumerate(SIGNS)}
SHOW = {stand_in: sign for sign, stand_in in HIDE.items()}
# Moodle would break \neq into a new line and "eq", which nobody who typed it meant.
ESCAPE = re.compile(r"\\([\\:#={}~]|n(?!(?:eq?|eg|u|ot|otin|abla|leq|geq|mid|exists|ewline)(?![A-Za-z])))")
HOLDS_ANSWERS = re.compile(r"[~\n]|\{\s*+[=#]|\{(?:TRUE|FALSE)\b")
CATEGORY = re.compile(r"\$CATEGORY\s*+:(.*)", re.IGNORECASE)
TAG = re.compile(r"\[tag:((?:\\\]|[^\]\[])++)\]")
BLOCK_OF_ANSWERS = re.compile(r"\{\s*+(?:[=~#}]|(?i:T|F|TRUE|FALSE)\s*+[#}])")


@dataclass
class Item:
    line: int
    topics: list[str]
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_open: bool = False
    has_answers: bool = False

    def add(self, line: str) -> None:
        self.lines.append(line)
        if "{" in line or "}" in line:
            self.is_open, self.has_answers = line.rfind("{") > line.rfind("}"), True

    def goes_on_with(self, words: str) -> bool:
        """Whether a line after an empty one can only belong to this question."""
        if self.is_open:
            return words.startswith(("=", "~", "#", "}"))
        if self.has_answers or words.startswith("::"):
            return False
        is_only_title = len(self.lines) == 1 and re.fullmatch(r"\s*+::(?:(?!::).)*+::\s*+", self.lines[0])
        return bool(is_only_title) or (words.startswith("{") and not words.partition("}")[2])


def shown(text: str) -> str:
    return text.translate(SHOW).strip()


def split_items(text: str) -> Iterator[Item]:
    item: Item | None = None
    category: list[str] = []
    tags: list[str] = []
    is_after_gap = False
    for number, source in enumerate(re.split(r"\r\n?|\n", text.encode(errors="replace").decode()), start=1):
        words = source.strip()
        if not words:
            if item and not is_after_gap:
                item.topics += tags
            is_after_gap, tags = True, []
        elif words.startswith("//"):
            tags += [tag.replace("\\]", "]").strip() for tag in TAG.findall(words)]
        elif heading := CATEGORY.match(words):
            category, is_after_gap = topic_of(heading[1]), True
        else:
            line, is_mended = _hidden(source)
            words = line.strip()
            if item and (not item.goes_on_with(words) if is_after_gap else _starts_another(item, words)):
                yield item
                item = None
            item = item or Item(number, [*category])
            item.topics += tags
            item.add(line)
            if is_mended:
                item.warnings.append(
                    _("A formula has braces without backslashes. It was kept whole; Moodle would not.")
                )
            is_after_gap, tags = False, []
    if item:
        item.topics += [] if is_after_gap else tags
        yield item


def _starts_another(item: Item, words: str) -> bool:
    """People leave out the empty line between questions."""
    if not item.lines[-1].rstrip().endswith("}") or item.is_open:
        return False
    return words.startswith("::") or ("{" in words and words.endswith(("{", "}")) and not GAP_START.search(words))


def _hidden(line: str) -> tuple[str, bool]:
    """The line without its escapes, and whether a formula in it lacked some."""
    if "\\" not in line and "$" not in line:
        return line, False
    line = ESCAPE.sub(lambda escape: escape[1].replace("n", "\n").translate(HIDE), line)
    parts, at, is_mended = [], 0, False
    for found in find_formulas(line):
        formula = found[0]
        is_whole = formula.count("{") == formula.count("}") and formula.find("{") <= formula.find("}")
        # Between two prices, "=" starts the next answer.
        is_two_answers = formula.startswith("$") and re.search(r"[=#]\s*+\$+$|->", formula)
        if is_whole and not is_two_answers and not HOLDS_ANSWERS.search(formula):
            is_mended = is_mended or "{" in formula
            parts += [line[at : found.start()], formula.translate(HIDE)]
            at = found.end()
    return "".join([*parts, line[at:]]), is_mended
