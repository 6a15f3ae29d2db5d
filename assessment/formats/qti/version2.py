"""Read one item of QTI 2.1. Items of 2.0 and 2.2 read the same."""

import re
from xml.etree.ElementTree import Element

from django.utils.html import escape
from django.utils.translation import gettext as _

from assessment.formats.answer_lists import QuestionError
from assessment.formats.checking import check_part_count
from assessment.formats.qti.drafting import Item, place_of
from assessment.formats.qti.processing import FEEDBACK_TAGS, NUMERIC, Processing, feedback_name
from assessment.formats.qti.scoring import Slot, number
from assessment.formats.qti.texts import Texts, words
from assessment.formats.qti.version1 import unsupported

EMPTY_TAGS = ("br", "hr", "img", "col", "source", "track")


def read_item(element: Element, texts: Texts) -> tuple[Item, list[str]]:
    """Also return the addresses of the shared texts that it includes."""
    if element.find("templateProcessing/*") is not None:
        raise QuestionError(_("Its values are drawn at random for each student."))
    if element.get("adaptive") == "true":
        raise QuestionError(_("It changes as the student answers."))
    program = Processing(element)
    body = Body(texts, program)
    stem = "".join(map(body.inside, element.findall("itemBody")))
    kind = body.kind(stem)
    feedback: dict[str, str] = {}
    for each in program.feedback:
        name = feedback_name(each)
        feedback[name] = feedback.get(name, "") + f"<div>{Body(texts, program).inside(each)}</div>"
    if body.notes and kind != "essay":
        texts.warnings.append(_("Its notes for markers are left out."))
    stated = [*program.defaults.get("MAXSCORE", [])]
    if kind == "essay":
        stated += [each.get("normalMaximum") for each in element.findall("outcomeDeclaration[@identifier='SCORE']")]
    points = next((float(value) for value in map(number, stated) if value), None)
    item = Item(element.get("title", ""), kind, stem, body.slots, program, points, feedback, body.notes)
    return item, body.included


class Body:
    """Writes an item's body as HTML, and gathers what is in it besides text."""

    def __init__(self, texts: Texts, program: Processing) -> None:
        self.texts, self.program = texts, program
        self.slots: list[Slot] = []
        self.kinds: list[str] = []
        self.included: list[str] = []
        self.notes = ""
        self._word_bank: tuple[str, dict[str, str], bool] = ("", {}, False)

    def kind(self, stem: str) -> str:
        if not self.kinds:
            return "description"
        if set(self.kinds) == {"gaps"}:
            is_last_word = len(self.slots) == 1 and not words(stem.partition(place_of(0))[2])
            return self.slots[0].kind if is_last_word and self.slots[0].kind != "choice" else "gaps"
        if len(self.kinds) > 1:
            raise QuestionError(_("It is made of several questions."))
        return self.kinds[0]

    def inside(self, element: Element) -> str:
        return escape(element.text or "") + "".join(self._html(each) + escape(each.tail or "") for each in element)

    def _html(self, element: Element) -> str:
        tag = element.tag
        if tag.endswith("Interaction") and tag != "mediaInteraction":
            return self._interaction(element, element.get("responseIdentifier", ""))
        if tag in FEEDBACK_TAGS or tag in ("gapText", "stylesheet"):
            return ""
        if tag == "gap":
            response, choices, shuffle = self._word_bank
            options = {f"{name} {element.get('identifier')}": html for name, html in choices.items()}
            return self._place(Slot(response, "choice", options, shuffle=shuffle))
        if tag == "rubricBlock" and "candidate" not in element.get("view", "candidate"):
            self.notes += Body(self.texts, self.program).inside(element)
            return ""
        if tag == "include" or (tag == "object" and "html" in element.get("type", "")):
            self.included.append(element.get("href") or element.get("data", ""))
            return ""
        if tag == "object" and len(element) and not self.texts.media.path(element.get("data", ""), self.texts.folder):
            # What it holds stands in for its absent file.
            return f'<img src="{escape(element.get("data", ""))}">{self.inside(element)}'
        if tag in ("prompt", "rubricBlock", "mediaInteraction"):
            return f"<div>{self.inside(element)}</div>"
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if "}" not in name)
        return f"<{tag}{attributes}>" if tag in EMPTY_TAGS else f"<{tag}{attributes}>{self.inside(element)}</{tag}>"

    def _place(self, slot: Slot) -> str:
        self.slots.append(slot)
        check_part_count(len(self.slots))
        return place_of(len(self.slots) - 1)

    def _options(self, element: Element, tag: str) -> dict[str, str]:
        found = element.findall(tag)
        check_part_count(len(found))
        options = {each.get("identifier", ""): Body(self.texts, self.program).inside(each) for each in found}
        if len(options) < len(found):
            raise QuestionError(_("Two of its options have the same identifier, so its key is ambiguous."))
        return options

    def _interaction(self, element: Element, response: str) -> str:
        declaration = self.program.declared.get(response, Element("none"))
        is_pinned = any(each.get("fixed") == "true" for each in element)
        shuffle = element.get("shuffle", "").lower() == "true" and not is_pinned
        match element.tag:
            case "textEntryInteraction":
                self.kinds.append("gaps")
                return self._place(Slot(response, "numerical" if declaration.get("baseType") in NUMERIC else "typed"))
            case "inlineChoiceInteraction":
                self.kinds.append("gaps")
                return self._place(Slot(response, "choice", self._options(element, "inlineChoice"), shuffle=shuffle))
            case "gapMatchInteraction" if element.find("gapImg") is None:
                self.kinds.append("gaps")
                self.texts.warnings.append(_("Its word bank arrives as a drop-down list in each gap."))
                self._word_bank = response, self._options(element, "gapText"), shuffle
                return self.inside(element)
            case "choiceInteraction":
                most = int(number(element.get("maxChoices")) or 0)
                kind = "multiple" if declaration.get("cardinality") == "multiple" and most != 1 else "choice"
                self.kinds.append(kind)
                self._place(Slot(response, kind, self._options(element, "simpleChoice"), "", shuffle, most))
            case "matchInteraction" if len(sets := element.findall("simpleMatchSet")) == 2:
                self.kinds.append("matching")
                prompts, choices = (self._options(each, "simpleAssociableChoice") for each in sets)
                for source, prompt in prompts.items():
                    options = {f"{source} {target}": html for target, html in choices.items()}
                    self._place(Slot(response, "choice", options, prompt))
            case "extendedTextInteraction":
                self.kinds.append("essay")
                self.notes += "".join(f"<p>{escape(each)}</p>" for each in self.program.intended(response))
            case tag:
                raise unsupported(re.sub("(?=[A-Z])", " ", tag.removesuffix("Interaction")).lower())
        return "".join(map(self._html, element.findall("prompt")))
