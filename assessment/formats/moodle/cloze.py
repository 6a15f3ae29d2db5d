"""Gaps written into a question's text, as in {2:SHORTANSWER:=Paris#Yes~%50%Lyon}."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from math import gcd

from django.utils.translation import gettext as _

from assessment.drafts import Draft, Json
from assessment.formats import answer_lists
from assessment.formats.answer_lists import Answer, Body, QuestionError
from assessment.formats.moodle.grades import typed_pattern
from assessment.formats.moodle.text import Texts, without_entities
from assessment.question_types.numbers import number_text
from eduadapt.markup.syntax import find_formulas

GAP_START = re.compile(r"\{([0-9]{0,9}(?:\.[0-9]{1,9})?):([A-Z_]{2,20}):")
GAP_END = re.compile(r"(?<!\\)\}")
NEXT_ANSWER = re.compile(r"(?<!\\)~")
FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")
CREDIT = re.compile(r"\s*+(?:(=)|%(-?[0-9]++(?:[.,][0-9]*+)?)%)?")


def read_cloze(source: str, text_format: str, texts: Texts) -> tuple[str, Body]:
    """Return the stem and the gaps."""
    parts: list[str] = []
    weighted, at = [], 0
    while start := GAP_START.search(source, at):
        end = GAP_END.search(source, start.end())
        try:
            if not end:
                raise QuestionError(_("Its closing brace is missing."))
            weighted.append((float(start[1] or 1), _gap(start[2], source[start.end() : end.start()], texts)))
        except QuestionError as error:
            raise QuestionError(_("Gap %(gap)d: %(cause)s") % {"gap": len(parts) + 1, "cause": error}) from None
        parts.append(f"{source[at : start.start()]}[[{len(weighted)}]]")
        at = end.end()
    stem = texts.rich("".join([*parts, source[at:]]), text_format)
    if any(re.search(r"\[\[[0-9]+\]\]", formula[0]) for formula in find_formulas(stem)):
        texts.warnings.append(_("A gap stands inside a formula, where it cannot be filled in. Move it out."))
    return stem, answer_lists.gaps(stem, weighted)


def total_weight(gaps: Body) -> float:
    return float(sum(gap["weight"] for gap in gaps.key["gaps"]))


def _gap(kind: str, source: str, texts: Texts) -> Body:
    answers = list(_answers(source, texts))
    if kind in ("NUMERICAL", "NM"):
        return answer_lists.numerical(answers, texts.warnings)
    if re.fullmatch(r"SHORTANSWER(_C)?|(SA|MW)C?", kind):
        return answer_lists.typed(answers, texts.warnings, case_matters=kind.endswith("C"))
    if re.fullmatch(r"MULTICHOICE(_[VH]?S?)?|MC[VH]?S?", kind):
        answers = [replace(answer, text=texts.plain(answer.text)) for answer in answers]
        answer_lists.check_drop_down([answer.text for answer in answers], texts.warnings)
        return answer_lists.choice(answers, texts.warnings, shuffle=kind.endswith("S"))
    if re.fullmatch(r"MULTIRESPONSE(_H?S?)?|MRH?S?", kind):
        raise QuestionError(_("Students tick several options in it, and a gap here takes one answer."))
    raise QuestionError(_("There is no kind of gap called %(kind)s.") % {"kind": kind})


def _answers(source: str, texts: Texts) -> Iterator[Answer]:
    for part in filter(str.strip, NEXT_ANSWER.split(source)):
        mark = CREDIT.match(part)
        assert mark
        text, *feedback = (
            without_entities(re.sub(r"\\([}#~])", r"\1", piece)).strip()
            for piece in FEEDBACK.split(part[mark.end() :], maxsplit=1)
        )
        credit = 1 if mark[1] else answer_lists.credit(mark[2] or "0")
        yield Answer(text, credit, texts.rich("".join(feedback), "html"))


def write_cloze(draft: Draft, html: Callable[[str], str], inline_html: Callable[[str], str]) -> str:
    gaps = zip(_whole_weights(draft), draft.content["gaps"], draft.key["gaps"], strict=True)
    written = {f"[[{place}]]": _written(*gap, inline_html) for place, gap in enumerate(gaps, start=1)}
    # Markdown would make a link of [[1]](x), and Moodle a gap of anything that looks like one.
    stem = GAP_START.sub(lambda start: "&#123;" + start[0][1:], html(draft.stem.replace("]](", "]]&#40;")))
    return re.sub(r"\[\[[0-9]+\]\]", lambda marker: written.get(marker[0], marker[0]), stem)


def _whole_weights(draft: Draft) -> list[int]:
    """Moodle takes only whole weights, and their sum is the question's points."""
    weights = [gap["weight"] for gap in draft.key["gaps"]]
    points = [weight * draft.points / sum(weights) for weight in weights]
    if all(abs(each - round(each)) < 1e-6 for each in points):
        return [round(each) for each in points]
    hundredths = [max(1, round(100 * weight)) for weight in weights]
    divisor = gcd(*hundredths)
    return [each // divisor for each in hundredths]


def _written(weight: int, content: Json, key: Json, inline_html: Callable[[str], str]) -> str:
    if content["kind"] == "choice":
        kind = "MULTICHOICE_S" if content["shuffle"] else "MULTICHOICE"
        options = [escape(option, quote=False) for option in content["options"]]
        answers = list(map(Answer, options, key["credits"], key["feedback"]))
    elif content["kind"] == "typed":
        kind = "SHORTANSWER_C" if key["case_matters"] else "SHORTANSWER"
        answers = [Answer(typed_pattern(key, each), each["credit"], each["feedback"]) for each in key["answers"]]
    else:
        kind = "NUMERICAL"
        answers = [Answer(span_text(each), each["credit"], each["feedback"]) for each in key["answers"]]
    listed = "~".join(
        {1.0: "=", 0.0: ""}.get(answer.credit, f"%{round(100 * answer.credit)}%")
        + _escaped(answer.text)
        + (f"#{_escaped(inline_html(answer.feedback))}" if answer.feedback else "")
        for answer in answers
    )
    return f"{{{weight}:{kind}:{listed}}} {escape(content.get('unit', ''))}".rstrip()


def span_text(answer: Json) -> str:
    return "*" if answer["value"] is None else f"{number_text(answer['value'])}:{number_text(answer['tolerance'])}"


def _escaped(text: str) -> str:
    """Moodle undoes character references here, and has no other way to write a tilde."""
    return re.sub(r"[&<>~#{}\\]|^[=%]", lambda sign: f"&#{ord(sign[0])};", text)
