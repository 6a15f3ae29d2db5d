"""Read one item of QTI 1.2, as Canvas, Common Cartridge and Respondus write it."""

import re
from xml.etree.ElementTree import Element, tostring

from django.utils.html import escape
from django.utils.translation import gettext as _

from assessment.formats.answer_lists import Answer, QuestionError, may_shuffle
from assessment.formats.checking import check_part_count
from assessment.formats.qti.conditions import Conditions
from assessment.formats.qti.drafting import PLACE, Item, place_of
from assessment.formats.qti.scoring import Slot, number
from assessment.formats.qti.texts import Texts, as_html, words
from eduadapt.tables import quoted

KINDS = {
    "multiple_choice_question": "choice",
    "true_false_question": "truefalse",
    "multiple_answers_question": "multiple",
    "short_answer_question": "typed",
    "numerical_question": "numerical",
    "matching_question": "matching",
    "fill_in_multiple_blanks_question": "gaps",
    "multiple_dropdowns_question": "gaps",
    "essay_question": "essay",
    "text_only_question": "description",
}
PROFILES = {"cc.true_false.v0p1": "truefalse", "cc.essay.v0p1": "essay"}
MEDIA_TAGS = {"matimage": "img", "mataudio": "audio", "matvideo": "video"}
RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp", "response_extension")
BLANK = re.compile(r"\[([^\[\]<>]{1,200})\]")


def metadata(element: Element) -> dict[str, str]:
    fields = [*element.findall("itemmetadata/qtimetadata/*"), *element.findall("qtimetadata/*")]
    return {each.findtext("fieldlabel", "").strip(): each.findtext("fieldentry", "").strip() for each in fields}


def read_item(element: Element, texts: Texts) -> Item:
    about, presentation = metadata(element), element.find("presentation")
    source_type = about.get("question_type", "")
    if source_type and source_type not in KINDS:
        raise unsupported(source_type.removesuffix("_question").replace("_", " "))
    if presentation is None:
        raise QuestionError(_("It has no text."))
    responses: list[Element] = []
    stem = _flow(presentation, responses)
    check_part_count(len(responses))
    slots = [_slot(each, source_type, texts) for each in responses]
    program = Conditions(element, several={slot.response for slot in slots if slot.kind == "multiple"})
    kind = KINDS.get(source_type) or PROFILES.get(about.get("cc_profile", "")) or _kind(stem, slots, program)
    _check_slots(kind, slots)
    if kind == "gaps" and source_type:
        stem = _with_blanks(PLACE.sub("", stem), slots, texts)
    elif kind != "matching":
        stem = PLACE.sub(lambda place: "".join(s.prompt for s in slots[int(place[1]) :][:1]) + place[0], stem)
    points = number(about.get("points_possible") or about.get("cc_weighting") or about.get("qmd_weighting"))
    feedback = {each.get("ident", ""): f"<div>{material(each)}</div>" for each in element.findall("itemfeedback")}
    return Item(
        name=element.get("title", ""),
        kind=kind,
        stem=stem,
        slots=slots,
        program=program,
        points=None if points is None else float(points),
        # A model answer to an essay is for the marker.
        notes=feedback.pop("solution", "") if kind == "essay" else "",
        feedback=feedback,
        shares_ticks=bool(source_type) and about.get("scoring_algorithm") != "AllOrNothing",
    )


def unsupported(kind: str) -> QuestionError:
    return QuestionError(_("Questions of the type %(type)s cannot be imported.") % {"type": quoted(kind)})


def material(element: Element, *, without: str = "") -> str:
    """All the text and media in it, as HTML."""
    if element.tag in ("mattext", "matemtext"):
        text = (element.text or "") + "".join(tostring(child, encoding="unicode") for child in element)
        is_html = "html" in element.get("texttype", "") or len(element)
        text = text if is_html else as_html(text)
        return f"<em>{text}</em>" if element.tag == "matemtext" else text
    if tag := MEDIA_TAGS.get(element.tag):
        embedded = f"data:{element.get('imagtype', 'image/jpeg')};base64,{''.join((element.text or '').split())}"
        return (
            f'<{tag} src="{escape(element.get("uri") or embedded)}" alt="{escape(element.get("label", ""))}"></{tag}>'
        )
    if element.tag == "matbreak":
        return "<br>"
    return "".join(material(child, without=without) for child in element if child.tag not in ("altmaterial", without))


def _flow(element: Element, responses: list[Element]) -> str:
    """The item's text, with a place for each response, which it adds to the list."""
    parts = []
    for child in element:
        if child.tag in RESPONSES:
            parts.append(place_of(len(responses)))
            responses.append(child)
        elif child.tag == "flow":
            parts.append(f"<div>{_flow(child, responses)}</div>")
        else:
            parts.append(material(child))
    return " ".join(parts)


def _slot(response: Element, source_type: str, texts: Texts) -> Slot:
    name, choices, box = response.get("ident", ""), response.find("render_choice"), response.find("render_fib")
    cardinality = response.get("rcardinality", "Single").lower()
    prompt = material(response, without="response_label")
    if cardinality == "ordered":
        raise unsupported(_("ordering"))
    if box is not None:
        if len(list(box.iter("response_label"))) > 1:
            raise unsupported(_("several boxes for one answer"))
        is_number = response.tag == "response_num" or box.get("fibtype", "String").lower() != "string"
        return Slot(name, "numerical" if is_number or source_type == "numerical_question" else "typed", prompt=prompt)
    if choices is None or response.tag != "response_lid":
        rendered = [child.tag.removeprefix("render_") for child in response if child.tag.startswith("render_")]
        raise unsupported(rendered[0] if rendered and choices is None else response.tag)
    labels = list(choices.iter("response_label"))
    options = {each.get("ident", "").strip(): material(each) or as_html((each.text or "").strip()) for each in labels}
    if len(options) < len(labels):
        raise QuestionError(_("Two of its options have the same identifier, so its key is ambiguous."))
    if source_type == "fill_in_multiple_blanks_question":
        if all(each.get("answer_type", "openEntry") == "openEntry" for each in labels):
            return Slot(name, "listed", options, prompt, contained=_contained(labels, texts))
        if any(each.get("answer_type") == "wordbank" for each in labels):
            texts.warnings.append(_("Its word bank arrives as a drop-down list in each gap."))
    is_pinned = any(each.get("rshuffle", "").lower() == "no" for each in labels)
    # Canvas leaves shuffling to the quiz.
    is_free = source_type and may_shuffle([Answer(words(html), 0) for html in options.values()])
    shuffle = choices.get("shuffle", "yes" if is_free else "no").lower() == "yes" and not is_pinned
    is_multiple = cardinality == "multiple" or source_type == "multiple_answers_question"
    most_ticks = int(number(choices.get("maxnumber")) or 0)
    return Slot(name, "multiple" if is_multiple else "choice", options, prompt, shuffle, most_ticks)


def _contained(labels: list[Element], texts: Texts) -> set[str]:
    """Canvas's New Quizzes say how each answer to a blank is compared."""
    ways = {each.get("ident", "").strip(): each.get("scoring_algorithm") for each in labels}
    if "TextRegex" in ways.values():
        raise QuestionError(_("One of its answers is a regular expression."))
    if "TextCloseEnough" in ways.values():
        texts.warnings.append(_("Canvas forgave small misspellings. Here you can accept them when marking."))
    return {name for name, way in ways.items() if way == "TextContainsAnswer"}


def _kind(stem: str, slots: list[Slot], program: Conditions) -> str:
    """Only Canvas names the type."""
    if not slots:
        return "description"
    first = slots[0]
    if len(slots) > 1:
        choices = sorted(first.options.values())
        pairs = all(
            each.kind == "choice" and each.prompt and sorted(each.options.values()) == choices for each in slots
        )
        return "matching" if pairs else "gaps"
    if first.kind == "typed" and not program.mentioned(first.response):
        return "essay"
    is_inside_text = first.kind in ("typed", "numerical") and words(stem.partition(place_of(0))[2])
    return "gaps" if is_inside_text else first.kind


def _check_slots(kind: str, slots: list[Slot]) -> None:
    kinds = [slot.kind for slot in slots]
    fits = {
        "description": not slots,
        "essay": kinds in ([], ["typed"]),
        "truefalse": kinds == ["choice"],
        "matching": set(kinds) == {"choice"},
        "gaps": bool(slots) and "multiple" not in kinds,
    }
    if not fits.get(kind, kinds == [kind]):
        raise QuestionError(_("Its answers are incomplete, or do not fit its type."))


def _with_blanks(stem: str, slots: list[Slot], texts: Texts) -> str:
    """Canvas names each blank in brackets in the text."""
    waiting = {slot.response.removeprefix("response_"): place_of(index) for index, slot in enumerate(slots)}
    names = set(waiting)

    def place(blank: re.Match[str]) -> str:
        name = words(blank[1])
        if name in names and name not in waiting:
            raise QuestionError(_("Its text does not show each gap exactly once."))
        return waiting.pop(name, blank[0])

    stem = BLANK.sub(place, stem)
    if waiting:
        texts.warnings.append(_("A gap that its text does not show was put at the end."))
        stem += f"<p>{' '.join(waiting.values())}</p>"
    return stem
