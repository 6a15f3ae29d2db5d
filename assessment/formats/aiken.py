"""Aiken: a question, options lettered A, B, C, and a line such as "ANSWER: B". All of it is plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.formats import answer_lists
from assessment.formats.answer_lists import Answer, QuestionError
from assessment.formats.bank import Bank, FormatError
from eduadapt.markup import from_plain

OPTION = re.compile(r"\(?([A-Za-z])(?:\)|\.(?=\s|$)|(?<=[A-Z])\.(?![A-Z]\.))(.*)")
ANSWER = re.compile(r"(?:correct\s++)?answer\s*+[:：](.*)", re.IGNORECASE)
LETTERS = re.compile(r"\(?([A-Z](?:(?:\s*+[,;&]\s*+|\s++and\s++)[A-Z])*+)(?:[.)].*|\s++[-–(].*)?", re.IGNORECASE)


@dataclass
class _Item:
    first_line: int
    last_line: int = 0
    stem: list[str] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    answer: str | None = None
    warnings: list[str] = field(default_factory=list)


def read_aiken(text: str) -> Bank:
    items = list(_items(text))
    if not any(item.options and item.answer is not None for item in items):
        raise FormatError(_("This is not an Aiken file: no question has lettered options and an ANSWER line."))
    if not items[-1].answer and not text.endswith(("\n", "\r")):
        cause = _("The file stops in the middle of the question at line %(line)d. Save or download it again.")
        raise FormatError(cause % {"line": items[-1].first_line})
    bank = Bank()
    for item in items:
        stem = from_plain("\n".join(item.stem))
        name = answer_lists.name_from(stem)
        try:
            kind, content, key = _body(item)
        except QuestionError as error:
            place = {"first": item.first_line, "last": item.last_line, "cause": error}
            bank.skip(name, _("Lines %(first)d–%(last)d: %(cause)s") % place)
        else:
            bank.add(Draft(name, 1, kind, stem, content, key), item.warnings)
    return bank


def _items(text: str) -> Iterator[_Item]:
    item = None
    # Lines after an option go on with it, unless an "A)" then shows that they began the next question.
    loose: list[tuple[int, str]] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        words = line.strip()
        if not words:
            continue
        item = item or _Item(number)
        option, answer = OPTION.fullmatch(words), ANSWER.fullmatch(words)
        letter = option[1].upper() if option else ""
        if letter == "A" and item.options:
            if item.stem or len(item.options) > 1:
                yield item
                item = _Item(loose[0][0] if loose else number)
            else:  # The question itself began like an option: "A. Lincoln said…"
                item.stem, item.options = ["A. " + item.options[0][1]], []
            item.stem, loose = item.stem + [text for _number, text in loose], []
        if answer or letter == "A" or (option and item.options):
            _continue_option(item, loose)
            item.last_line = number
            if answer:
                item.answer = answer[1].strip()
                yield item
                item = None
            elif option:
                item.options.append((letter, option[2].strip()))
        elif item.options:
            loose.append((number, line))
        else:
            if item.stem and number > item.last_line + 1:
                item.stem.append("")
                item.warnings.append(_("Its text has several paragraphs. Check that the first is not a heading."))
            item.stem.append(line)
            item.last_line = number
    if item:
        item.last_line = loose[-1][0] if loose else item.last_line
        yield item


def _continue_option(item: _Item, loose: list[tuple[int, str]]) -> None:
    if loose:
        letter, text = item.options.pop()
        item.options.append((letter, "\n".join([text, *(line for _number, line in loose)])))
        item.warnings.append(
            _("Line %(line)d was read as part of option %(letter)s.") % {"line": loose[0][0], "letter": letter}
        )
        loose.clear()


def _body(item: _Item) -> answer_lists.Body:
    letters = [letter for letter, _text in item.options]
    if not item.stem:
        raise QuestionError(_("There is no question before the options and the answer."))
    if not letters:
        raise QuestionError(_("It has no options. Each starts with a letter, as in “A) ”."))
    if item.answer is None:
        raise QuestionError(_("It has no ANSWER line."))
    if len(set(letters)) < len(letters):
        raise QuestionError(_("Two options have the same letter."))
    named = LETTERS.fullmatch(item.answer)
    right = set(re.findall(r"\b[A-Z]\b", named[1].upper())) if named else set()
    if not right or not right <= set(letters):
        raise QuestionError(_("The ANSWER line does not give the letter of an option."))
    if ord(max(letters)) - ord("A") >= len(letters):
        item.warnings.append(_("The options skip a letter."))
    answers = [Answer(from_plain(text), letter in right) for letter, text in item.options]
    shuffle = answer_lists.may_shuffle(answers)
    if len(right) == 1:
        return answer_lists.choice(answers, item.warnings, shuffle=shuffle)
    item.warnings.append(_("Several letters are right, so students tick them all. Moodle would count only the first."))
    return answer_lists.multiple(answer_lists.shared_equally(answers), item.warnings, shuffle=shuffle)
