"""The accepted answers of a typed or numerical question or gap, between the teacher's text and the key."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assessment.drafts import Json
from assessment.question_types.editors.fields import credit_text, read_credit, read_number
from assessment.question_types.interface import share
from assessment.question_types.numbers import number_text
from assessment.question_types.typed import TextBox

ANY_NUMBER = "*"


def typed_answer(text: str, percent: str, feedback: str) -> Json:
    if not text:
        raise ValidationError(_("An answer is empty."))
    return {"text": text, "credit": read_credit(percent, 1.0), "feedback": feedback}


def typed_row(answer: Json) -> tuple[str, str, str]:
    return answer["text"], credit_text(answer["credit"], 1), answer["feedback"]


def numerical_answer(number: str, tolerance: str, percent: str, feedback: str) -> Json:
    if not number:
        raise ValidationError(_("An answer is empty."))
    value = None if number == ANY_NUMBER else read_number(number)
    margin = abs(read_number(tolerance.removesuffix("%").removeprefix("±"))) if tolerance else 0.0
    if tolerance.endswith("%"):
        margin = abs(value or 0) / 100 * min(margin, 100)
    credit = read_credit(percent, float(value is not None))
    return {"value": value, "tolerance": margin, "credit": credit, "feedback": feedback}


def numerical_row(answer: Json) -> tuple[str, str, str, str]:
    value, tolerance = answer["value"], answer["tolerance"]
    return (
        ANY_NUMBER if value is None else number_text(value),
        number_text(tolerance) if tolerance else "",
        credit_text(answer["credit"], float(value is not None)),
        answer["feedback"],
    )


def key_with(kind: TextBox, settings: Json, answers: Iterable[Json]) -> Json:
    """An answer for anything else goes last, where it cannot hide the others."""
    ordered = sorted(answers, key=lambda answer: kind.is_catch_all(settings, answer))
    if not any(share(answer["credit"]) == 1 for answer in ordered):
        raise ValidationError(_("Give an answer that earns full credit."))
    return settings | {"answers": ordered}
