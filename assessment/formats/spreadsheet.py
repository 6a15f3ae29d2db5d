"""A spreadsheet with one row for each question."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

from django.utils.translation import gettext as _

from assessment.drafts import Draft, SharedText
from assessment.formats import answer_lists
from assessment.formats.answer_lists import Answer, Body, QuestionError
from assessment.formats.bank import Bank, FormatError
from assessment.formats.spreadsheet_columns import HEADINGS, Columns, find_columns, unread_parts
from eduadapt.markup import from_plain
from eduadapt.tables import Row, Table, TableError, heading_key, quoted, read_table

TYPE_NAMES = {
    "choice": "choice singlechoice single multiplechoice multichoice mc mcq",
    "multiple": "multiple multipleresponse multipleanswer multipleanswers multiselect checkbox checkboxes mr ma",
    "truefalse": "truefalse trueorfalse tf",
    "typed": "typed typedanswer shortanswer short sa text",
    "numerical": "numerical numeric number num",
    "matching": "matching match",
    "gaps": "gaps gap gapfill cloze fillintheblank fillintheblanks fib",
    "essay": "essay open longanswer",
    "description": "description info information",
}
KINDS = {name: kind for kind, names in TYPE_NAMES.items() for name in names.split()}
TRUTHS = {**dict.fromkeys(("true", "t", "yes", "1"), True), **dict.fromkeys(("false", "f", "no", "0"), False)}
GAP = re.compile(r"\[\[([^\[\]]++)\]\]")


def read_spreadsheet(content: bytes, filename: str) -> Bank:
    try:
        table = read_table(
            content, filename, headings=HEADINGS["question"], is_wanted=lambda sheet: find_columns(sheet).is_enough
        )
    except TableError as error:
        raise FormatError(str(error)) from error
    columns = find_columns(table)
    if not columns.is_enough:
        cause = _("A spreadsheet of questions needs a column headed “Question”, and one headed “Answer” or “Type”.")
        raise FormatError(cause)
    bank = Bank()
    passages: dict[str, SharedText] = {}
    # What concerns the whole file is said once, with its first question.
    notes = unread_parts(table, columns)
    for row in table.rows:
        question = _Row(table, columns, row, list(notes))
        name = " ".join(question["name"].split()) or answer_lists.name_from(from_plain(question["question"]))
        try:
            bank.add(question.draft(name, passages), question.warnings)
            notes = []
        except QuestionError as error:
            bank.skip(name, _("Row %(row)d: %(cause)s") % {"row": row.number, "cause": error})
    return bank


def _alternatives(cell: str, warnings: list[str]) -> list[Answer]:
    texts = []
    for line in filter(None, map(str.strip, cell.split("\n"))):
        parts = re.split(r" \| " if " | " in line else r"\|", line)
        # As in |x|, a || b and P(A|B).
        if all(part.strip() and part.count("(") == part.count(")") for part in parts) or len(parts) == 1:
            texts += parts
        else:
            texts.append(line)
            warnings.append(_("%(text)s was read as one answer, bars and all.") % {"text": quoted(line)})
    return [Answer(text.strip(), 1) for text in texts]


@dataclass
class _Row:
    table: Table
    columns: Columns
    row: Row
    warnings: list[str]

    def __getitem__(self, role: str) -> str:
        place = self.columns.named.get(role)
        return "" if place is None else self.row.cells[place]

    @property
    def options(self) -> dict[str, str]:
        return {label: self.row.cells[place] for label, place in self.columns.options.items() if self.row.cells[place]}

    @property
    def wrong(self) -> list[str]:
        return [self.row.cells[place] for place in self.columns.wrong if self.row.cells[place]]

    def draft(self, name: str, passages: dict[str, SharedText]) -> Draft:
        passage = self._passage(passages)
        if not self["question"]:
            raise QuestionError(_("It has no text."))
        kind = self._kind()
        stem, body = self._gaps() if kind == "gaps" else (from_plain(self["question"]), self._body(kind))
        points = 0 if kind == "description" else self._number(self["points"] or "1")
        topics = tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[;|\n]", self["topics"])))))
        return Draft(
            name, points, body.kind, stem, body.content, body.key, from_plain(self["feedback"]), topics, passage
        )

    def _passage(self, passages: dict[str, SharedText]) -> SharedText | None:
        """Later rows need only its title."""
        title = self["passage title"]
        if self["passage"]:
            passages[title] = SharedText(title or answer_lists.name_from(self["passage"]), from_plain(self["passage"]))
        elif not title:
            return None
        elif title not in passages:
            raise QuestionError(_("No earlier row gives the text of the passage %(title)s.") % {"title": quoted(title)})
        return passages[title]

    def _kind(self) -> str:
        if self["type"]:
            if heading_key(self["type"]) not in KINDS:
                cause = _("There is no type %(type)s. The types are: %(types)s.")
                raise QuestionError(cause % {"type": quoted(self["type"]), "types": ", ".join(TYPE_NAMES)})
            return KINDS[heading_key(self["type"])]
        answer, options = self["answer"], self.options.values()
        if options or self.wrong:
            return "matching" if not answer and all("->" in text for text in options) and options else "choice"
        if not answer:
            if GAP.search(self["question"]):
                return "gaps"
            raise QuestionError(_("It has no answer. If it needs none, set its type to essay or description."))
        if answer.lower() in ("true", "false"):
            return "truefalse"
        is_number = re.fullmatch(r"[-+−]?(?!0[0-9])[0-9][0-9.,]*+(?:[eE][-+][0-9]++)?", answer)
        return "numerical" if is_number or self["tolerance"] else "typed"

    def _body(self, kind: str) -> Body:
        answer = self["answer"]
        match kind:
            case "choice" | "multiple":
                return self._choice(kind)
            case "truefalse":
                truth = self.options.get(answer.upper(), answer).lower()
                if truth not in TRUTHS:
                    raise QuestionError(_("Its answer must be true or false."))
                return answer_lists.true_false(TRUTHS[truth])
            case "matching":
                pairs = [re.split(r"->|→", text, maxsplit=1) for text in self.options.values()]
                if any(len(pair) < 2 for pair in pairs):
                    raise QuestionError(_("Write each pair in an option's cell, as “prompt -> answer”."))
                texts = [(from_plain(prompt), " ".join(match.split())) for prompt, match in pairs]
                return answer_lists.matching(texts, self.warnings)
        if self.options or self.wrong:
            self.warnings.append(_("Its type has no options, so those in its row were left out."))
        match kind:
            case "typed":
                return answer_lists.typed(_alternatives(answer, self.warnings), self.warnings, stars=False)
            case "numerical":
                spans = [Answer(self._span(each.text), 1) for each in _alternatives(answer, self.warnings)]
                return answer_lists.numerical(spans, self.warnings, unit=self["unit"])
        return answer_lists.essay(from_plain(answer)) if kind == "essay" else answer_lists.description()

    def _choice(self, kind: str) -> Body:
        if self.wrong and not self.options:
            # Sorted, since the right answer would otherwise always come first.
            right = self["answer"].split("|") if kind == "multiple" else [self["answer"]]
            answers = [Answer(from_plain(text), text in right) for text in sorted([*right, *self.wrong], key=str.strip)]
        else:
            right = self._right_labels()
            answers = [Answer(from_plain(text), label in right) for label, text in self.options.items()]
            answers += [Answer(from_plain(text), 0) for text in self.wrong]
        shuffle = answer_lists.may_shuffle(answers)
        if kind == "choice" and len(right) == 1:
            return answer_lists.choice(answers, self.warnings, shuffle=shuffle)
        if kind == "choice" and self["type"]:
            self.warnings.append(_("Several options are right, so students tick them all."))
        return answer_lists.multiple(answer_lists.shared_equally(answers), self.warnings, shuffle=shuffle)

    def _right_labels(self) -> list[str]:
        """The answer names options by their headings, or repeats their text."""
        answer, options = self["answer"], self.options
        by_text = [label for label, text in options.items() if text == answer] or [
            label for label, text in options.items() if text.casefold() == answer.casefold()
        ]
        words = re.findall(r"[^\s,;|&+().]+", re.sub(r"\b(?:OPTION|CHOICE|ANSWER|AND)\b", " ", answer.upper()))
        by_heading = list(dict.fromkeys(words)) if all(word in options for word in words) else []
        as_texts = by_text or self._by_texts(answer, r"[,|;\n]")
        if as_texts and by_heading and not set(by_heading) <= set(as_texts):
            cause = _(
                "The answer %(answer)s is the heading of one option and the text of another. Write “option %(label)s”."
            )
            raise QuestionError(cause % {"answer": quoted(answer), "label": ", ".join(by_heading)})
        labels = by_heading or by_text[:1] or self._by_place(words) or self._by_texts(answer, r"[|;\n]")
        if not labels:
            raise QuestionError(_("The answer %(answer)s names none of its options.") % {"answer": quoted(answer)})
        return labels

    def _by_place(self, words: list[str]) -> list[str]:
        """As "B" for the second of "Option 1", "Option 2", or "AC" for two."""
        labels = dict(zip(ascii_uppercase, self.columns.options, strict=False))
        letters = list(words[0]) if len(words) == 1 and self["answer"].isupper() else words
        is_in_order = letters == sorted(set(letters))
        return (
            [labels[each] for each in letters]
            if is_in_order and all(labels.get(each) in self.options for each in letters)
            else []
        )

    def _by_texts(self, answer: str, separators: str) -> list[str]:
        labels = {text.casefold(): label for label, text in self.options.items()}
        texts = [text.strip().casefold() for text in re.split(separators, answer)]
        return [labels[text] for text in dict.fromkeys(texts)] if all(text in labels for text in texts) else []

    def _gaps(self) -> tuple[str, Body]:
        pieces = GAP.split(self["question"])
        accepted = [_alternatives(text, self.warnings) for text in pieces[1::2]]
        gaps = [(1.0, answer_lists.typed(answers, self.warnings, stars=False)) for answers in accepted]
        if self["answer"] or self.options or not gaps:
            raise QuestionError(_("Write each gap's answers in the question itself, as in [[colour|color]]."))
        stem = from_plain("".join(f"[[{place}]]{text}" if place else text for place, text in enumerate(pieces[::2])))
        return stem, answer_lists.gaps(stem, gaps)

    def _span(self, text: str) -> str:
        value, tolerance = self._number(text), self["tolerance"] or "0"
        if tolerance.endswith("%"):
            return f"{value}:{value * self._number(tolerance[:-1].strip()) / 100:.15g}"
        return f"{value}:{self._number(tolerance.removeprefix('±').strip())}"

    def _number(self, cell: str) -> float:
        try:
            return self.table.parse_number(cell)
        except ValueError as error:
            raise QuestionError(str(error)) from None
