"""Moodle XML to questions. Defaults for what a file leaves out are those of Moodle's own importer."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.formats import answer_lists
from assessment.formats.answer_lists import Answer, Body, QuestionError
from assessment.formats.bank import Bank, FormatError
from assessment.formats.moodle import originals
from assessment.formats.moodle.cloze import read_cloze, total_weight
from assessment.formats.moodle.text import Texts, decoded, topic_of, without_entities
from eduadapt import limits
from eduadapt.tables import quoted

OVERALL_FEEDBACK = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
STOCK_FEEDBACK = re.compile(r"Your answer is (?:partially |in)?correct")


def read_moodle(root: Element) -> Bank:
    elements = root.findall("question")
    if root.tag != "quiz" or not elements:
        raise FormatError(_("This is not a Moodle XML file of questions."))
    # Moodle fills in overall feedback by itself, in the teacher's language. Only what is said once is the teacher's.
    uses = Counter(_words(element, tag) for element in elements for tag in OVERALL_FEEDBACK)
    bank = Bank()
    category: list[str] = []
    for element in elements:
        if element.get("type") == "category":
            category = topic_of(_words(element, "category"))
            continue
        texts = Texts(bank)
        is_passage = element.find(originals.PASSAGE_TAG) is not None
        original = originals.original_of(element, texts.warnings)
        if original or is_passage:
            for file in element.iter("file"):
                bank.add_file(decoded(file.text or ""))
            if original:
                bank.add(original)
            continue
        question = _Question(element, texts)
        try:
            draft = question.draft(category)
        except QuestionError as error:
            place = len(bank.questions) + len(bank.skipped) + 1
            reason = _("Question %(place)d of the file: %(cause)s") % {"place": place, "cause": error}
            bank.skip(question.name or _("Question"), reason)
            continue
        remarks = filter(None, (_words(element, tag) for tag in OVERALL_FEEDBACK))
        if any(uses[remark] == 1 and not STOCK_FEEDBACK.search(remark) for remark in remarks):
            texts.warnings.append(_("Its feedback for any right or any wrong answer was left out."))
        bank.add(draft, texts.unique_warnings())
    return bank


def _words(parent: Element, tag: str = ".") -> str:
    """What stands in an element's <text> or, in files written by hand, in the element itself."""
    element = parent.find(tag)
    if element is None:
        return ""
    text = element.find("text")
    if text is None:
        return (element.text or "").strip()
    return (_as_html(text) if len(text) else text.text or "").strip()


def _as_html(text: Element) -> str:
    """Tags that a hand-written file left unescaped."""
    parts = [escape(text.text or "")]
    waiting: list[Element | str] = [*reversed(text)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        else:
            values = "".join(f' {name}="{escape(value)}"' for name, value in node.attrib.items())
            parts.append(f"<{node.tag}{values}>{escape(node.text or '')}")
            waiting += [escape(node.tail or ""), f"</{node.tag}>", *reversed(node)]
    return "".join(parts)


@dataclass
class _Question:
    element: Element
    texts: Texts
    stem: str = ""

    @property
    def name(self) -> str:
        return " ".join(without_entities(_words(self.element, "name")).split())

    @property
    def text_format(self) -> str:
        stem = self.element.find("questiontext")
        return "html" if stem is None else stem.get("format", "html")

    def draft(self, category: list[str]) -> Draft:
        moodle_type = self.element.get("type", "")
        if moodle_type not in READERS:
            raise QuestionError(_why_not(moodle_type))
        self.texts.files = self._files(self.element.iter("file"))
        kind, content, key = body = READERS[moodle_type](self)
        stem = self.stem or self.texts.rich(self.source(), self.text_format)
        if not stem and not self.name:
            raise QuestionError(_("It has no text."))
        if any(_words(hint) for hint in self.element.findall("hint")):
            self.warn(_("Its hints, and the penalty for another try, were left out."))
        if self.flag("hidden", default=False):
            self.warn(_("It was hidden in Moodle, as deleted questions are."))
        tags = map(_words, [*self.element.findall("tags/tag"), *self.element.findall("coursetags/tag")])
        topics = tuple(dict.fromkeys([*category, *filter(None, tags)]))
        feedback = self.rich(self.element.find("generalfeedback"))
        points = total_weight(body) if moodle_type in ("cloze", "multianswer") else self._points(kind)
        return Draft(self.name or answer_lists.name_from(stem), points, kind, stem, content, key, feedback, topics)

    def _points(self, kind: str) -> float:
        if kind == "description":
            return 0
        return answer_lists.number(_words(self.element, "defaultgrade") or "1")

    def source(self) -> str:
        """The stem as the file has it, with the picture that Moodle 1 kept apart."""
        self.texts.files |= self._files(self.element.findall("questiontext/file"))
        source, picture = _words(self.element, "questiontext"), _words(self.element, "image")
        if picture and (data := _words(self.element, "image_base64")):
            self.texts.files[picture.lstrip("/")] = data
        return f'{source} <img src="{escape(picture)}">' if picture else source

    def rich(self, element: Element | None) -> str:
        if element is None:
            return ""
        # Two options may each have a file of the same name.
        self.texts.files |= self._files(element.findall("file"))
        return self.texts.rich(_words(element), element.get("format", self.text_format))

    @staticmethod
    def _files(files: Iterable[Element]) -> dict[str, str]:
        return {(file.get("path", "") + file.get("name", "")).lstrip("/"): file.text or "" for file in files}

    def answers(self, text: Callable[[Element], str]) -> list[Answer]:
        return [
            Answer(text(answer), _credit(answer), self.rich(answer.find("feedback")))
            for answer in self.element.findall("answer")
        ]

    def flag(self, tag: str, *, default: bool) -> bool:
        value = self.element.findtext(tag)
        return default if value is None else value.strip().lower() not in ("", "0", "false")

    def warn(self, warning: str) -> None:
        self.texts.warnings.append(warning)


def _credit(answer: Element) -> float:
    if old_share := _words(answer, "fraction"):
        return answer_lists.credit(str(100 * answer_lists.number(old_share)))
    return answer_lists.credit(answer.get("fraction") or "0")


def _why_not(moodle_type: str) -> str:
    if moodle_type.startswith("calculated"):
        return _("It is a calculated question, whose numbers change for each student. There is no such type here.")
    if moodle_type.startswith("random"):
        return _("It draws other questions at random. A quiz here can draw from a topic instead.")
    if moodle_type in ("ddimageortext", "ddmarker"):
        return _("Students drag things onto a picture in it. There is no such type here.")
    return _("Its type, %(type)s, has no counterpart here.") % {"type": quoted(moodle_type)}


def _choice(question: _Question) -> Body:
    answers, warnings = question.answers(question.rich), question.texts.warnings
    shuffle = question.flag("shuffleanswers", default=False)
    match question.element.get("type"):
        case "multichoiceset":
            return answer_lists.multiple(answers, warnings, shuffle=shuffle, all_or_nothing=True)
        case "oumultiresponse":
            question.warn(_("Part marks differ: here each wrong tick takes off a share of the points."))
            return answer_lists.multiple(answer_lists.shared_equally(answers), warnings, shuffle=shuffle)
    build = answer_lists.choice if question.flag("single", default=True) else answer_lists.multiple
    return build(answers, warnings, shuffle=shuffle)


def _true_false(question: _Question) -> Body:
    answers = question.answers(lambda answer: _words(answer).lower())
    if any(answer.text not in ("true", "false") for answer in answers):
        question.warn(_("Its answers are not called true and false. The first was taken to mean true."))
        sides = dict(zip(("true", "false"), answers, strict=False))
    else:
        sides = {answer.text: answer for answer in answers}
    right = [side for side, answer in sides.items() if answer.credit == 1]
    if len(right) != 1 or len(answers) > 2:
        raise QuestionError(_("Exactly one of true and false must be right."))
    feedback = (sides[side].feedback if side in sides else "" for side in ("true", "false"))
    return answer_lists.true_false(right == ["true"], *feedback)


def _typed(question: _Question) -> Body:
    case_matters = question.flag("usecase", default=False)
    return answer_lists.typed(question.answers(_words), question.texts.warnings, case_matters=case_matters)


def _numerical(question: _Question) -> Body:
    units = {
        _words(unit, "unit_name"): answer_lists.number(_words(unit, "multiplier") or "1")
        for unit in question.element.findall("units/unit")
        if _words(unit, "unit_name")
    }
    # Moodle's answers are in the unit whose multiplier is 1.
    unit = next((name for name, multiplier in units.items() if multiplier == 1), "")
    if others := [name for name in units if name != unit]:
        question.warn(_("Answers in other units (%(units)s) are no longer converted.") % {"units": ", ".join(others)})
    if units and question.flag("unitgradingtype", default=False):
        question.warn(_("The unit is now shown beside the box, and no longer marked."))
    answers = question.answers(lambda answer: f"{_words(answer) or '*'}:{_words(answer, 'tolerance')}")
    return answer_lists.numerical(answers, question.texts.warnings, unit=unit)


def _matching(question: _Question) -> Body:
    pairs = question.element.findall("subquestion")
    texts = [(question.rich(pair), question.texts.plain(_words(pair, "answer"))) for pair in pairs]
    return answer_lists.matching(texts, question.texts.warnings)


def _cloze(question: _Question) -> Body:
    question.stem, body = read_cloze(question.source(), question.text_format, question.texts)
    return body


def _missing_words(question: _Question) -> Body:
    """In the text, [[3]] is a gap whose right answer is the third choice, offered with the rest of its group."""
    if dragged := question.element.findall("dragbox"):
        question.warn(_("Students pick each word from a drop-down list, instead of dragging it."))
    choices = [
        (question.texts.plain(_words(choice)), _words(choice, "group") or "1")
        for choice in dragged or question.element.findall("selectoption")
    ]
    answer_lists.check_drop_down([text for text, _group in choices], question.texts.warnings)
    shuffle = question.flag("shuffleanswers", default=True)
    weighted: list[tuple[float, Body]] = []

    def gap(marker: re.Match[str]) -> str:
        if not 1 <= int(marker[1]) <= len(choices):
            raise QuestionError(_("The gap %(gap)s has no choice of that number.") % {"gap": marker[0]})
        # Each gap lists its whole group, so a short file could otherwise ask for gigabytes.
        if max(len(weighted), len(choices)) > limits.MAX_QUESTION_PARTS:
            raise QuestionError(_("It has more than %(limit)d gaps or choices.") % {"limit": limits.MAX_QUESTION_PARTS})
        right, its_group = choices[int(marker[1]) - 1]
        offered = dict.fromkeys(text for text, group in choices if group == its_group)
        answers = [Answer(text, text == right) for text in offered]
        weighted.append((1.0, answer_lists.choice(answers, question.texts.warnings, shuffle=shuffle)))
        return f"[[{len(weighted)}]]"

    question.stem = question.texts.rich(re.sub(r"\[\[([0-9]{1,6})\]\]", gap, question.source()), question.text_format)
    return answer_lists.gaps(question.stem, weighted)


def _essay(question: _Question) -> Body:
    if _words(question.element, "responseformat") == "noinline":
        raise QuestionError(_("It is answered only by uploading a file, which students cannot do here."))
    if question.flag("attachments", default=False):
        question.warn(_("Students can no longer attach files."))
    if _words(question.element, "responsetemplate"):
        question.warn(_("The text with which the answer box started was left out."))
    if _words(question.element, "minwordlimit") or _words(question.element, "maxwordlimit"):
        question.warn(_("Its word limits were left out."))
    return answer_lists.essay(question.rich(question.element.find("graderinfo")))


READERS: dict[str, Callable[[_Question], Body]] = {
    **dict.fromkeys(("multichoice", "multichoiceset", "oumultiresponse"), _choice),
    **dict.fromkeys(("matching", "match", "ddmatch"), _matching),
    **dict.fromkeys(("cloze", "multianswer"), _cloze),
    **dict.fromkeys(("gapselect", "ddwtos"), _missing_words),
    "truefalse": _true_false,
    "shortanswer": _typed,
    "numerical": _numerical,
    "essay": _essay,
    "description": lambda question: answer_lists.description(),
}
