"""Questions to GIFT, with an account of what it cannot hold."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from django.utils.translation import gettext as _

from assessment.drafts import Draft, Json
from assessment.formats.answer_lists import Answer, QuestionError, may_shuffle
from assessment.formats.bank import Skipped
from assessment.formats.moodle.cloze import span_text
from assessment.formats.moodle.grades import nearest_grade, option_credits, percent, typed_pattern
from assessment.formats.moodle.writing import matching_pairs, passage_html, unit_html
from assessment.media_names import REFERENCE
from eduadapt.markup import to_html


def write_gift(drafts: Iterable[Draft]) -> tuple[str, list[Skipped], list[str]]:
    """Return the file, the questions that are not in it, and a line for each of the others that lost something."""
    written, skipped, losses = [], [], []
    for draft in drafts:
        try:
            written.append(_question(draft))
        except QuestionError as error:
            skipped.append(Skipped(draft.name, str(error)))
            continue
        if lost := ", ".join(_lost(draft)):
            losses.append(_("“%(name)s” loses %(what)s.") % {"name": draft.name, "what": lost})
    return "\n".join(written), skipped, losses


def _question(draft: Draft) -> str:
    passage = passage_html(draft.passage, to_html(draft.passage.text, _nowhere)) if draft.passage else ""
    stem = _escaped(passage + to_html(draft.stem, _nowhere) + unit_html(draft.content))
    tags = " ".join(f"[tag:{' '.join(topic.split()).replace(']', chr(92) + ']')}]" for topic in draft.topics)
    head = (f"// {tags}\n" if tags else "") + f"::{_escaped(escape(draft.name, quote=False))}::[html]{stem}"
    if draft.kind == "description":
        return head + "\n"
    lines = _answers(draft.kind, draft.content, draft.key)
    if draft.feedback:
        lines.append(f"####{_html(draft.feedback)}")
    return head + "{\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


def _answers(kind: str, content: Json, key: Json) -> list[str]:
    match kind:
        case "choice" | "multiple":
            return _options(content, key, is_single=kind == "choice")
        case "truefalse":
            is_true = key["credits"][0] > key["credits"][1]
            if_right, if_wrong = key["feedback"] if is_true else reversed(key["feedback"])
            return [f"{str(is_true).upper()}#{_html(if_wrong)}#{_html(if_right)}".rstrip("#")]
        case "typed":
            if any("->" in each["text"] for each in key["answers"]):
                raise QuestionError(_("An answer holds “->”, which in GIFT makes a matching question."))
            return [_listed(_escaped(typed_pattern(key, each)), each) for each in key["answers"]]
        case "numerical":
            return ["#", *(_listed(span_text(each), each) for each in key["answers"])]
        case "matching":
            pairs = matching_pairs(content, key)
            return [f"={_html(prompt)} -> {_escaped(escape(choice, quote=False))}" for prompt, choice in pairs]
        case "essay":
            return []
    raise QuestionError(_("GIFT has no gap-fill questions. Moodle XML has."))


def _options(content: Json, key: Json, *, is_single: bool) -> list[str]:
    credits = [percent(credit) for credit in option_credits(key)]
    if is_single and "100" not in credits:
        raise QuestionError(_("No option earns all the points, so GIFT would let students tick several."))
    signs = ["=" if is_single and credit == "100" else "~" if credit == "0" else f"~%{credit}%" for credit in credits]
    # Without a tilde it would be a typed answer.
    if set(signs) == {"="}:
        signs[-1] = "~%100%"
    options = zip(signs, content["options"], key["feedback"], strict=True)
    return [f"{sign}{_html(option)}{_remark(feedback)}" for sign, option, feedback in options]


def _listed(text: str, answer: Json) -> str:
    return f"=%{percent(answer['credit'])}%{text}{_remark(answer['feedback'])}"


def _remark(feedback: str) -> str:
    return f"#{_html(feedback)}" if feedback else ""


def _html(text: str) -> str:
    html = to_html(text, _nowhere, inline="\n" not in text and not text.startswith(("#", "- ")))
    # At the start, these would be read as a credit and as a format.
    return _escaped(re.sub(r"^[%\[]", lambda sign: f"&#{ord(sign[0])};", html.replace("->", "-&gt;")))


def _nowhere(name: str) -> None:
    return None


def _escaped(text: str) -> str:
    return re.sub(r"\r\n?|\n", r"\\n", re.sub(r"[\\~=#{}:]", r"\\\g<0>", text))


def _lost(draft: Draft) -> Iterator[str]:
    key = draft.key
    credits = key.get("credits") or [answer["credit"] for answer in key.get("answers", [])]
    options = [Answer(option, 0) for option in draft.content.get("options", [])]
    losses = {
        _("its pictures and recordings"): REFERENCE.search(repr(draft)),
        _("its points"): draft.points != 1 and draft.kind != "description",
        _("the link to its passage, which is copied into its text"): draft.passage,
        _("its unit, which is named in its text"): draft.content.get("unit"),
        _("its exact credits"): any(abs(nearest_grade(credit) - credit) > 1e-5 for credit in credits),
        _("all-or-nothing marking"): key.get("all_or_nothing"),
        _("the fixed order of its options"): options and not draft.content["shuffle"] and may_shuffle(options),
        _("that case matters"): key.get("case_matters"),
        _("that answers must be exact"): key.get("exact"),
        _("its rubric"): key.get("rubric"),
        _("its notes for the marker"): key.get("notes"),
        _("its feedback"): draft.kind == "description" and draft.feedback,
    }
    return (what for what, applies in losses.items() if applies)
