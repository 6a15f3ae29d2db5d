"""From a list of answers, as Moodle's formats and spreadsheets give it, to a question's content and key."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from assessment.drafts import Json
from eduadapt.markup import plain_text
from eduadapt.markup.syntax import find_formulas
from eduadapt.tables import quoted

NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?+[0-9]*+|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?")
NAMES_OTHER_OPTIONS = re.compile(r"(?i:\b(?:above|below|of these|of them)\b)|\b[A-E] (?:and|or|&) [A-E]\b")
LONGEST_MADE_NAME = 60


class QuestionError(Exception):
    """One question cannot be taken, for the reason in the message. The rest of its file can."""


class Body(NamedTuple):
    kind: str
    content: Json
    key: Json


@dataclass(frozen=True)
class Answer:
    text: str
    credit: float
    feedback: str = ""


def number(text: str) -> float:
    """A number as Moodle's files write it: either decimal mark, and no thousands."""
    text = text.strip().replace("−", "-")
    if NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    raise QuestionError(_("%(text)s is not a number.") % {"text": quoted(text)})


def credit(percent: str) -> float:
    share = number(percent) / 100
    if abs(share) > 1:
        raise QuestionError(_("A credit of %(percent)s%% is more than the whole question.") % {"percent": percent[:20]})
    return share


def name_from(stem: str) -> str:
    words = plain_text(stem[:2000])
    if len(words) > LONGEST_MADE_NAME:
        words = words[: LONGEST_MADE_NAME - 1].rsplit(" ", 1)[0] + "…"
    return words or _("Question")


def may_shuffle(answers: Sequence[Answer]) -> bool:
    """For files that do not say: "all of the above" has to stay where it is."""
    return not any(NAMES_OTHER_OPTIONS.search(answer.text) for answer in answers)


def choice(answers: Sequence[Answer], warnings: list[str], *, shuffle: bool) -> Body:
    content, key = _options(answers, warnings, shuffle)
    _check_best(key["credits"], warnings)
    if (right := key["credits"].count(1)) > 1:
        warnings.append(
            _("Students pick one option, but %(count)d are right. Each earns the points.") % {"count": right}
        )
    return Body("choice", content, key)


def multiple(answers: Sequence[Answer], warnings: list[str], *, shuffle: bool, all_or_nothing: bool = False) -> Body:
    content, key = _options(answers, warnings, shuffle)
    total = sum(share for share in key["credits"] if share > 0)
    if not total:
        raise QuestionError(_("No answer is marked as right."))
    # Three times 33.33% is meant to be the whole.
    if all_or_nothing or abs(total - 1) < 0.011:
        key["credits"] = [share / total if share > 0 else share for share in key["credits"]]
    else:
        warnings.append(_("The right options add up to %(total)g%%, not 100%%.") % {"total": round(100 * total, 1)})
    if not all_or_nothing and min(key["credits"]) == 0:
        warnings.append(_("Wrong options cost nothing, so ticking every option earns the points."))
    return Body("multiple", content, key | {"all_or_nothing": all_or_nothing})


def shared_equally(answers: Sequence[Answer]) -> list[Answer]:
    """The right options share the points and the wrong ones take them back, so ticking all earns nothing."""
    right = sum(answer.credit > 0 for answer in answers)
    return [
        Answer(answer.text, 1 / right if answer.credit > 0 else -1 / (len(answers) - right), answer.feedback)
        for answer in answers
    ]


def _options(answers: Sequence[Answer], warnings: list[str], shuffle: bool) -> tuple[Json, Json]:
    answers = _filled(answers, warnings)
    options = [answer.text for answer in answers]
    if len(options) < 2:
        raise QuestionError(_("It has fewer than two options."))
    key = {"credits": [float(answer.credit) for answer in answers], "feedback": [answer.feedback for answer in answers]}
    return {"options": options, "shuffle": shuffle}, key


def _filled(answers: Sequence[Answer], warnings: list[str]) -> list[Answer]:
    filled = [answer for answer in answers if answer.text]
    if any(answer.credit > 0 and not answer.text for answer in answers):
        raise QuestionError(_("An answer that earns points is empty."))
    if len(filled) < len(answers):
        warnings.append(_("An empty answer was left out."))
    return filled


def _check_best(credits: Sequence[float], warnings: list[str]) -> None:
    best = max(credits, default=0)
    if best <= 0:
        raise QuestionError(_("No answer is marked as right."))
    if best < 1:
        warnings.append(_("No answer earns more than %(best)g%% of the points.") % {"best": round(100 * best, 1)})


def true_false(is_true: bool, if_true: str = "", if_false: str = "") -> Body:
    return Body("truefalse", {}, {"credits": [float(is_true), float(not is_true)], "feedback": [if_true, if_false]})


def typed(answers: Sequence[Answer], warnings: list[str], *, case_matters: bool = False, stars: bool = True) -> Body:
    """With `stars`, a star in an answer stands for anything."""
    answers = _filled(answers, warnings)
    _check_best([answer.credit for answer in answers], warnings)
    key = {
        "answers": [{"text": each.text, "credit": float(each.credit), "feedback": each.feedback} for each in answers],
        "case_matters": case_matters,
        "exact": False,
        "wildcards": stars and any("*" in answer.text for answer in answers),
    }
    return Body("typed", {}, key)


def numerical(answers: Sequence[Answer], warnings: list[str], *, unit: str = "") -> Body:
    """Each answer's text is `value`, `value:tolerance`, `least..most`, or `*` for any other number."""
    answers = _filled(answers, warnings)
    _check_best([answer.credit for answer in answers], warnings)
    listed = [_span(each.text) | {"credit": float(each.credit), "feedback": each.feedback} for each in answers]
    for answer in answers:
        if re.match(r"-?[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", answer.text):
            warnings.append(_("The comma in %(text)s was read as a decimal mark.") % {"text": quoted(answer.text)})
    return Body("numerical", {"unit": unit}, {"answers": listed})


def _span(text: str) -> Json:
    if ".." in text:
        least, most = map(number, text.split("..", 1))
        # Rounded, so that 0.1..0.2 shows as 0.15 and not 0.15000000000000002.
        return {"value": float(f"{least / 2 + most / 2:.15g}"), "tolerance": float(f"{abs(most / 2 - least / 2):.15g}")}
    value, _colon, tolerance = text.partition(":")
    if value.strip() == "*":
        return {"value": None, "tolerance": 0.0}
    return {"value": number(value), "tolerance": abs(number(tolerance.strip() or "0"))}


def matching(pairs: Sequence[tuple[str, str]], warnings: list[str]) -> Body:
    """A pair with no prompt adds a choice that matches nothing."""
    if any(prompt and not match for prompt, match in pairs):
        raise QuestionError(_("One of the things to match has no partner."))
    prompts = [prompt for prompt, _match in pairs if prompt]
    choices = sorted({match for _prompt, match in pairs if match})
    if not prompts or len(choices) < 2:
        raise QuestionError(_("There is too little to match: it needs a prompt and two choices."))
    check_drop_down(choices, warnings)
    places = {text: place for place, text in enumerate(choices)}
    matches = [places[match] for prompt, match in pairs if prompt]
    return Body("matching", {"prompts": prompts, "choices": choices}, {"matches": matches})


def check_drop_down(choices: Sequence[str], warnings: list[str]) -> None:
    if any(any(find_formulas(text)) for text in choices):
        warnings.append(_("A drop-down list cannot draw formulas, so they show as they were typed."))


def gaps(stem: str, weighted: Sequence[tuple[float, Body]]) -> Body:
    if not weighted:
        raise QuestionError(_("Its text has no gaps."))
    if re.findall(r"\[\[([0-9]+)\]\]", stem) != [str(place) for place in range(1, len(weighted) + 1)]:
        raise QuestionError(_("A gap is hidden, or other text in double square brackets looks like one."))
    content = [{"kind": gap.kind} | gap.content for _weight, gap in weighted]
    return Body("gaps", {"gaps": content}, {"gaps": [{"weight": weight} | gap.key for weight, gap in weighted]})


def essay(notes: str = "") -> Body:
    return Body("essay", {}, {"rubric": [], "notes": notes})


def description() -> Body:
    return Body("description", {}, {})
