"""GIFT to questions. The type of each is decided as Moodle's importer decides it."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.formats import answer_lists
from assessment.formats.answer_lists import Answer, Body, QuestionError
from assessment.formats.bank import Bank, FormatError
from assessment.formats.gift.splitting import BLOCK_OF_ANSWERS, Item, shown, split_items
from assessment.formats.moodle.cloze import GAP_START, read_cloze, total_weight
from assessment.formats.moodle.text import Texts, without_entities

TITLE = re.compile(r"\s*+::((?:(?!::).)*+)::", re.DOTALL)
FORMAT = re.compile(r"\s*+\[(html|moodle|plain|markdown)\]")
ANSWERS = re.compile(r"\{([^{}]*+)\}")
WEIGHT = re.compile(r"\s*+%(-?[0-9]++(?:[.,][0-9]*+)?)%")
SIGN_OF_GIFT = re.compile(r"^[ \t]*+(?:::|\$CATEGORY|\[(?:html|moodle|plain|markdown)\])|\{[^{}\"';]*+\}", re.MULTILINE)
TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}
BLANK = "_____"


def read_gift(text: str) -> Bank:
    if not (BLOCK_OF_ANSWERS.search(text) or SIGN_OF_GIFT.search(text)) or "\0" in text:
        raise FormatError(_("This is not a GIFT file: no question has its answers in braces."))
    items = list(split_items(text))
    if items and items[-1].is_open:
        cause = _("The file stops inside the question at line %(line)d: its closing brace is missing.")
        raise FormatError(cause % {"line": items[-1].line})
    bank = Bank()
    for item in items:
        _read_item(item, bank)
    return bank


def _read_item(item: Item, bank: Bank) -> None:
    source = "\n".join(item.lines)
    title = TITLE.match(source)
    name = " ".join(without_entities(shown(title[1])).split()) if title else ""
    source, text_format = _with_format(source[title.end() :] if title else source, "moodle")
    question = _Question(Texts(bank, warnings=item.warnings), text_format)
    try:
        stem, (kind, content, key), points = question.read(source.strip())
        if not stem and (not name or kind == "description"):
            raise QuestionError(_("It has no text."))
    except QuestionError as error:
        name = name or answer_lists.name_from(shown(source.partition("{")[0] or source))
        bank.skip(name, _("Line %(line)d: %(cause)s") % {"line": item.line, "cause": error})
        return
    if kind == "description" and not title:
        question.warn(_("It has no answers in braces, so it is a description that students only read."))
    name, topics = name or answer_lists.name_from(stem), tuple(dict.fromkeys(filter(None, item.topics)))
    draft = Draft(name, points, kind, stem, content, key, question.feedback, topics)
    bank.add(draft, question.texts.unique_warnings())


def _with_format(source: str, default: str) -> tuple[str, str]:
    named = FORMAT.match(source)
    return (source[named.end() :], named[1]) if named else (source, default)


@dataclass
class _Question:
    texts: Texts
    text_format: str
    feedback: str = ""

    def read(self, source: str) -> tuple[str, Body, float]:
        """Return the stem, the body and the points."""
        if GAP_START.search(source):
            stem, body = read_cloze(shown(source), self.text_format, self.texts)
            return stem, body, total_weight(body)
        pieces = ANSWERS.split(source)
        around, blocks = pieces[::2], pieces[1::2]
        if any("{" in piece or "}" in piece for piece in around):
            raise QuestionError(_("Its braces do not pair up. Write a brace that is only text as \\{ or \\}."))
        if not blocks:
            return self._rich(source), answer_lists.description(), 0
        if len(blocks) > 1:
            return self._gaps(around, blocks)
        body = self._body(blocks[0], in_gap=False)
        return self._rich(BLANK.join(around) if around[1] else around[0]), body, 1

    def _gaps(self, around: list[str], blocks: list[str]) -> tuple[str, Body, float]:
        is_gap = all(BLOCK_OF_ANSWERS.match("{" + block) for block in blocks)
        bodies = [self._body(block, in_gap=True) for block in blocks] if is_gap else []
        if not is_gap or any(body.kind not in ("choice", "typed", "numerical") for body in bodies):
            cause = _("It has several pairs of braces. An empty line, or a backslash before a brace, is missing.")
            raise QuestionError(cause)
        self.warn(_("It has several sets of answers, so each became a gap. Moodle would read only the first."))
        stem = self._rich("".join(f"[[{place}]]{text}" if place else text for place, text in enumerate(around)))
        return stem, answer_lists.gaps(stem, [(1.0, body) for body in bodies]), 1

    def _body(self, block: str, *, in_gap: bool) -> Body:
        if "####" in block:
            block, _sign, feedback = block.rpartition("####")
            self.feedback = self._rich(feedback)
        block = block.strip()
        if not block:
            return answer_lists.essay()
        if block.startswith("#"):
            return self._numerical(block[1:])
        if "~" in block:
            return self._choice(block, in_gap=in_gap)
        if "=" in block and "->" in block:
            return self._matching(block)
        truth, *remarks = (part.strip() for part in block.split("#", 2))
        if truth.upper() in TRUTHS:
            if_wrong, if_right = map(self._rich, [*remarks, "", ""][:2])
            is_true = TRUTHS[truth.upper()]
            return answer_lists.true_false(is_true, *((if_right, if_wrong) if is_true else (if_wrong, if_right)))
        if not block.startswith(("=", "%")):
            self.warn(_("Its answer does not start with “=”. Check that the braces are meant to hold an answer."))
        return answer_lists.typed(self._listed(block), self.texts.warnings)

    def _choice(self, block: str, *, in_gap: bool) -> Body:
        self._check_signs(block)
        first, *parts = re.split(r"([=~])", block)
        if first.strip():
            self.warn(_("Its first option starts with neither “=” nor “~”, and counts as wrong."))
            parts = ["~", first, *parts]
        answers = []
        for sign, part in zip(parts[::2], parts[1::2], strict=True):
            if sign == "=" and WEIGHT.match(part):
                self.warn(_("An option has both “=” and a percentage. The percentage counts; in Moodle the “=” would."))
            answer = self._answer(part, 1 if sign == "=" else 0)
            text = self.texts.plain(self._plain(answer.text)) if in_gap else self._rich(answer.text)
            answers.append(Answer(text, answer.credit, answer.feedback))
        build = answer_lists.choice if "=" in block else answer_lists.multiple
        return build(answers, self.texts.warnings, shuffle=answer_lists.may_shuffle(answers))

    def _check_signs(self, block: str) -> None:
        """Where options stand one to a line, a sign in the middle of one was probably meant as text."""
        lines = [line.strip() for line in block.split("\n")]
        if sum(line.startswith(("=", "~")) for line in lines) > 1 and any(
            re.search("[=~]", line[1:]) for line in lines
        ):
            self.warn(_("An “=” or “~” in mid-line starts another answer, as in Moodle. As text, write \\= or \\~."))

    def _numerical(self, block: str) -> Body:
        right, *wrong = block.split("~")
        answers = self._listed(right)
        for part in wrong:
            answer = self._answer(part, 0)
            answers.append(Answer(self._plain(answer.text) or "*", answer.credit, answer.feedback))
        return answer_lists.numerical(answers, self.texts.warnings)

    def _matching(self, block: str) -> Body:
        pairs = [part.partition("->") for part in block.split("=") if part.strip()]
        if not all(arrow for _prompt, arrow, _match in pairs):
            raise QuestionError(_("Each pair to match is written “=prompt -> answer”. As text, write “=” as \\=."))
        texts = [(self._rich(prompt), self.texts.plain(shown(match))) for prompt, _arrow, match in pairs]
        return answer_lists.matching(texts, self.texts.warnings)

    def _listed(self, block: str) -> list[Answer]:
        """Answers that are right unless they say otherwise."""
        self._check_signs(block)
        answers = (self._answer(part, 1) for part in block.split("=") if part.strip())
        return [Answer(self._plain(answer.text), answer.credit, answer.feedback) for answer in answers]

    def _answer(self, part: str, credit: float) -> Answer:
        """Its text is left as the file has it."""
        if weight := WEIGHT.match(part):
            part, credit = part[weight.end() :], answer_lists.credit(weight[1])
        text, _sign, feedback = part.partition("#")
        return Answer(text, credit, self._rich(feedback))

    def _rich(self, source: str) -> str:
        source, text_format = _with_format(source, self.text_format)
        return self.texts.rich(shown(source), text_format)

    def _plain(self, source: str) -> str:
        return shown(_with_format(source, "")[0])

    def warn(self, warning: str) -> None:
        self.texts.warnings.append(warning)
