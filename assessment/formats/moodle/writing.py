"""Questions to Moodle XML."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from django.utils.translation import gettext as _

from assessment.drafts import Draft, Json, SharedText
from assessment.formats.moodle import originals
from assessment.formats.moodle.cloze import write_cloze
from assessment.formats.moodle.grades import option_credits, percent, typed_pattern
from assessment.formats.moodle.text import OWN_FILES
from assessment.media_names import REFERENCE
from assessment.question_types.numbers import number_text
from eduadapt import limits
from eduadapt.markup import to_html
from eduadapt.tables.writing import NOT_IN_XML

MOODLE_TYPES = {"choice": "multichoice", "multiple": "multichoice", "typed": "shortanswer", "gaps": "cloze"}
# Moodle shares no file between questions, so a passage with more than this is written once, as a description.
MOST_BYTES_REPEATED = limits.MEGABYTE // 2


def write_moodle(drafts: Iterable[Draft], files: Mapping[str, bytes]) -> bytes:
    """`files` holds the pictures and recordings that the questions use, by name."""
    parts = [b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n']
    written_apart: set[SharedText] = set()
    for draft in drafts:
        passage = draft.passage
        if passage and sum(len(files.get(name, b"")) for name in REFERENCE.findall(passage.text)) > MOST_BYTES_REPEATED:
            if passage not in written_apart:
                written_apart.add(passage)
                apart = _Writer(Draft(passage.title or draft.name, 0, "description"), files).question(passage)
                SubElement(apart, originals.PASSAGE_TAG)
                parts.append(_serialised(apart))
            passage = None
        question = _Writer(draft, files).question(passage)
        originals.attach_original(question, draft)
        parts.append(_serialised(question))
    return b"".join([*parts, b"</quiz>\n"])


def _serialised(question: Element) -> bytes:
    indent(question, level=1)
    return f"  {tostring(question, encoding='unicode')}\n".encode()


def passage_html(passage: SharedText, text_html: str) -> str:
    title = f"<p><strong>{escape(passage.title)}</strong></p>" if passage.title else ""
    return f"{title}{text_html}<hr>"


def unit_html(content: Json) -> str:
    """Moodle shows no unit beside the box."""
    unit = content.get("unit")
    return f"<p>{escape(_('Give your answer in %(unit)s.') % {'unit': unit})}</p>" if unit else ""


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text = NOT_IN_XML.sub("", text)
    return element


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = _add(parent, tag, **attributes)
    _add(element, "text", text)
    return element


@dataclass
class _Writer:
    draft: Draft
    files: Mapping[str, bytes]

    def question(self, passage: SharedText | None) -> Element:
        draft = self.draft
        question = Element("question", type=MOODLE_TYPES.get(draft.kind, draft.kind))
        _add_text(question, "name", escape(draft.name, quote=False))
        stem = write_cloze(draft, self._html, self._inline) if draft.kind == "gaps" else self._html(draft.stem)
        before = passage_html(passage, self._html(passage.text)) if passage else ""
        self._add_html(question, "questiontext", before + stem + unit_html(draft.content))
        self._add_html(question, "generalfeedback", self._html(draft.feedback))
        _add(question, "defaultgrade", number_text(draft.points))
        self._add_key(question, draft.content, draft.key)
        if draft.topics:
            tags = _add(question, "tags")
            for topic in draft.topics:
                _add_text(tags, "tag", topic)
        return question

    def _add_key(self, question: Element, content: Json, key: Json) -> None:
        match self.draft.kind:
            case "choice" | "multiple":
                _add(question, "single", str(self.draft.kind == "choice").lower())
                _add(question, "shuffleanswers", str(content["shuffle"]).lower())
                for text, credit, feedback in zip(
                    content["options"], option_credits(key), key["feedback"], strict=True
                ):
                    answer = self._add_html(question, "answer", self._inline(text), fraction=percent(credit))
                    self._add_html(answer, "feedback", self._html(feedback))
            case "truefalse":
                for text, credit, feedback in zip(("true", "false"), key["credits"], key["feedback"], strict=True):
                    self._add_answer(question, text, credit == max(key["credits"]), feedback)
            case "typed":
                _add(question, "usecase", str(int(key["case_matters"])))
                for each in key["answers"]:
                    self._add_answer(question, typed_pattern(key, each), each["credit"], each["feedback"])
            case "numerical":
                for each in key["answers"]:
                    value = "*" if each["value"] is None else number_text(each["value"])
                    answer = self._add_answer(question, value, each["credit"], each["feedback"])
                    _add(answer, "tolerance", number_text(each["tolerance"]))
                if content["unit"]:
                    unit = _add(_add(question, "units"), "unit")
                    _add(unit, "multiplier", "1")
                    _add(unit, "unit_name", content["unit"])
            case "matching":
                _add(question, "shuffleanswers", "true")
                for prompt, choice in matching_pairs(content, key):
                    pair = self._add_html(question, "subquestion", self._inline(prompt))
                    _add_text(pair, "answer", escape(choice, quote=False))
            case "essay":
                _add(question, "responseformat", "editor")
                rubric = "".join(
                    f"<li>{escape(row['criterion'])} ({number_text(row['points'])})</li>" for row in key["rubric"]
                )
                self._add_html(question, "graderinfo", self._html(key["notes"]) + (rubric and f"<ul>{rubric}</ul>"))

    def _add_answer(self, question: Element, text: str, credit: float, feedback: str) -> Element:
        answer = _add_text(question, "answer", text, fraction=percent(credit), format="moodle_auto_format")
        self._add_html(answer, "feedback", self._html(feedback))
        return answer

    def _add_html(self, parent: Element, tag: str, html: str, **attributes: str) -> Element:
        element = _add_text(parent, tag, html, format="html", **attributes)
        for name in dict.fromkeys(re.findall(rf"{OWN_FILES}/([0-9a-f]+\.\w+)", html)):
            if name in self.files:
                _add(element, "file", b64encode(self.files[name]).decode(), name=name, path="/", encoding="base64")
        return element

    def _html(self, text: str) -> str:
        return text and to_html(text, self._address)

    def _inline(self, text: str) -> str:
        return text and to_html(text, self._address, inline=True)

    def _address(self, name: str) -> str | None:
        return f"{OWN_FILES}/{name}" if name in self.files else None


def matching_pairs(content: Json, key: Json) -> list[tuple[str, str]]:
    """Each prompt with its choice, then the spare choices with no prompt."""
    pairs = [(prompt, content["choices"][at]) for prompt, at in zip(content["prompts"], key["matches"], strict=True)]
    return pairs + [("", choice) for place, choice in enumerate(content["choices"]) if place not in key["matches"]]
