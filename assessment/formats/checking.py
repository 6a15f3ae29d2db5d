"""The one check of every question that a reader makes, so that it can be stored, shown and marked."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from assessment.drafts import Draft, Json, SharedText
from assessment.formats.answer_lists import QuestionError, name_from
from assessment.formats.bank import Bank, ReadQuestion
from assessment.forms.questions import LEAST_POINTS, MOST_POINTS
from assessment.media_names import REFERENCE
from assessment.models.questions import LONGEST_NAME
from assessment.question_types.gap_text import MARKER
from eduadapt import limits
from eduadapt.courses.services.naming import NAME_LENGTH
from eduadapt.tables.writing import NOT_IN_XML

LONGEST_REMARK = 500

OPTIONS, CREDITS = {"options": [str], "shuffle": bool}, {"credits": [float], "feedback": [str]}
TYPED = [{"text": str, "credit": float, "feedback": str}]
NUMBERS = [{"value": (float, None), "tolerance": float, "credit": float, "feedback": str}]
# The content and the key of each kind. A list holds any number of its one shape, and a tuple offers several.
SHAPES: dict[str, tuple[Json, Json]] = {
    "choice": (OPTIONS, CREDITS),
    "multiple": (OPTIONS, CREDITS | {"all_or_nothing": bool}),
    "truefalse": ({}, CREDITS),
    "typed": ({}, {"answers": TYPED, "case_matters": bool, "exact": bool, "wildcards": bool}),
    "numerical": ({"unit": str}, {"answers": NUMBERS}),
    "matching": ({"prompts": [str], "choices": [str]}, {"matches": [int]}),
    "gaps": ({"gaps": [{"kind": ("typed", "numerical", "choice")}]}, {"gaps": [{"weight": float}]}),
    "essay": ({}, {"rubric": [{"criterion": str, "points": float}], "notes": str}),
    "description": ({}, {}),
}


def checked(bank: Bank) -> Bank:
    """Mend what can be mended, with a warning, and skip the rest. Only files that a question shows are kept."""
    result = Bank()
    for item in bank.skipped:
        result.skip(_line(item.name, LONGEST_NAME) or _("Unnamed"), _line(item.reason, LONGEST_REMARK))
    for question in bank.questions:
        name = _line(question.draft.name, LONGEST_NAME) or _line(name_from(question.draft.stem), LONGEST_NAME)
        try:
            draft, warnings = _checked(question, name)
        except QuestionError as fault:
            result.skip(name, str(fault))
            continue
        shown = set(REFERENCE.findall(repr(draft)))
        if shown - bank.files.keys():
            warnings.append(_("It shows a picture or recording that is not in the file."))
        result.files.update((each, bank.files[each]) for each in shown if each in bank.files)
        result.add(draft, dict.fromkeys(_line(warning, LONGEST_REMARK) for warning in warnings))
    return result


def _checked(question: ReadQuestion, name: str) -> tuple[Draft, list[str]]:
    draft, warnings = question.draft, list(question.warnings)
    if draft.kind not in SHAPES:
        raise QuestionError(_("This type of question cannot be imported."))
    passage = draft.passage
    topics = (_line(topic, NAME_LENGTH) for topic in draft.topics)
    draft = replace(
        draft,
        name=name,
        points=_points(draft, warnings),
        stem=_storable(draft.stem),
        content=_storable(draft.content),
        key=_storable(draft.key),
        feedback=_storable(draft.feedback),
        topics=list(dict.fromkeys(filter(None, topics))),
        passage=passage and SharedText(_line(passage.title, LONGEST_NAME) or name, _storable(passage.text)),
    )
    if not draft.stem.strip():
        warnings.append(_("It has no text, so its name is shown instead."))
        draft = replace(draft, stem=name)
    warnings += _check_answers(draft.kind, draft.content, draft.key)
    if draft.kind == "gaps" and MARKER.findall(draft.stem) != [str(n + 1) for n in range(len(draft.content["gaps"]))]:
        raise QuestionError(_("Its text does not show each gap exactly once."))
    return draft, warnings


def _line(text: str, longest: int) -> str:
    line = " ".join(NOT_IN_XML.sub(" ", text).split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _points(draft: Draft, warnings: list[str]) -> float:
    if draft.kind == "description":
        return 0
    points = min(max(_storable(draft.points), LEAST_POINTS), MOST_POINTS)
    if points != draft.points:
        message = _("Its points were changed from %(before)g to %(after)g, the nearest that a question can be worth.")
        warnings.append(message % {"before": draft.points, "after": points})
    return float(points)


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        if len(value) > limits.MAX_TEXT_LENGTH:
            raise QuestionError(
                _("One of its texts has more than %(limit)d characters.") % {"limit": limits.MAX_TEXT_LENGTH}
            )
        return NOT_IN_XML.sub(" ", value)
    if isinstance(value, dict):
        return {name: _storable(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        check_part_count(len(value))
        return [_storable(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise QuestionError(_("One of its numbers is too large, or is not a number."))
    return value


def check_part_count(count: int) -> None:
    if count > limits.MAX_QUESTION_PARTS:
        raise QuestionError(
            _("It has more than %(limit)d options, answers or gaps.") % {"limit": limits.MAX_QUESTION_PARTS}
        )


def _fits(value: Any, shape: Any) -> bool:
    match shape:
        case dict():
            return isinstance(value, dict) and all(name in value and _fits(value[name], shape[name]) for name in shape)
        case list():
            return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
        case tuple():
            return any(_fits(value, each) for each in shape)
        case type():
            return isinstance(value, int | float if shape is float else shape)
    return bool(value == shape)


def _require(condition: object) -> None:
    if not condition:
        raise QuestionError(_("Its answers are incomplete, or do not fit its type."))


def _check_answers(kind: str, content: Json, key: Json) -> list[str]:
    """Return the warnings."""
    _require(_fits(content, SHAPES[kind][0]) and _fits(key, SHAPES[kind][1]))
    return list(RULES[kind](content, key) or ()) if kind in RULES else []


def _check_credits(credits: list[float]) -> None:
    if any(abs(credit) > 1 for credit in credits):
        raise QuestionError(_("One of its answers is worth more than the whole question."))
    if not any(credit > 0 for credit in credits):
        raise QuestionError(_("No answer is marked as right."))


def _label_blanks(texts: list[str]) -> Iterator[str]:
    """Nobody could pick an option that shows nothing."""
    if not all(text.strip() for text in texts):
        texts[:] = [text if text.strip() else _("(blank)") for text in texts]
        yield _("Some of its options or prompts are blank.")


def _options(content: Json, key: Json) -> Iterator[str]:
    if len(content["options"]) < 2:
        raise QuestionError(_("It has fewer than two options."))
    _require(len(content["options"]) == len(key["credits"]) == len(key["feedback"]))
    _check_credits(key["credits"])
    filled = [option for option in content["options"] if option.strip()]
    if len(set(filled)) < len(filled):
        yield _("Some of its options are identical.")
    yield from _label_blanks(content["options"])


def _true_or_false(content: Json, key: Json) -> None:
    _require(len(key["credits"]) == len(key["feedback"]) == 2)
    _check_credits(key["credits"])


def _typed(content: Json, key: Json) -> None:
    if any(len(answer["text"]) > limits.MAX_TYPED_ANSWER_LENGTH for answer in key["answers"]):
        raise QuestionError(
            _("One of its answers has more than %(limit)d characters.") % {"limit": limits.MAX_TYPED_ANSWER_LENGTH}
        )
    key["answers"] = [answer for answer in key["answers"] if answer["text"].strip()]
    _check_credits([answer["credit"] for answer in key["answers"]])


def _numerical(content: Json, key: Json) -> None:
    _require(all(answer["tolerance"] >= 0 for answer in key["answers"]))
    _check_credits([answer["credit"] for answer in key["answers"]])


def _matching(content: Json, key: Json) -> Iterator[str]:
    prompts, choices = content["prompts"], content["choices"]
    _require(prompts and len(prompts) == len(key["matches"]) and len(set(choices)) == len(choices))
    _require(all(0 <= place < len(choices) for place in key["matches"]))
    if len(set(prompts)) < len(prompts):
        yield _("Some of its prompts are identical.")
    yield from _label_blanks(prompts)
    yield from _label_blanks(choices)


def _gaps(content: Json, key: Json) -> Iterator[str]:
    weights = [gap["weight"] for gap in key["gaps"]]
    _require(len(content["gaps"]) == len(weights) and weights and min(weights) >= 0 and 0 < sum(weights) < math.inf)
    for gap, gap_key in zip(content["gaps"], key["gaps"], strict=True):
        yield from _check_answers(gap["kind"], gap, gap_key)


def _essay(content: Json, key: Json) -> None:
    _require(all(0 < row["points"] <= MOST_POINTS for row in key["rubric"]))


RULES: dict[str, Callable[[Json, Json], Iterator[str] | None]] = {
    "choice": _options,
    "multiple": _options,
    "truefalse": _true_or_false,
    "typed": _typed,
    "numerical": _numerical,
    "matching": _matching,
    "gaps": _gaps,
    "essay": _essay,
}
