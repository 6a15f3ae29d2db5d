"""Gaps as a teacher writes them inside the text. docs/teacher/questions.md describes the syntax."""

import re
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from assessment.drafts import Json
from assessment.question_types.choice import best_places
from assessment.question_types.editors.answers import key_with, numerical_answer, numerical_row, typed_answer, typed_row
from assessment.question_types.editors.fields import credit_text, read_credit, read_number
from assessment.question_types.numbers import number_text
from assessment.question_types.numerical import Numerical
from assessment.question_types.typed import Typed

SIGNS = "\\|[]=#!~/;"
ESCAPED = re.compile(rf"\\([{re.escape(SIGNS)}])")
NEEDS_ESCAPE = re.compile(rf"[|\[\]~]|^[=#!]|/(?=/)|;(?=;)|\\(?=[{re.escape(SIGNS)}]|\Z)")
# An escaped sign hides as a private-use character while the gap is split at the real ones.
HIDDEN = {sign: chr(0xFFF00 + number) for number, sign in enumerate(SIGNS)}
REVEALED = str.maketrans({hidden: sign for sign, hidden in HIDDEN.items()})
SWITCHES = {"capitals": "case_matters", "exact": "exact", "wildcards": "wildcards"}

Gap = tuple[Json, Json]


def _escaped(text: str) -> str:
    return NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def _plain(text: str) -> str:
    return text.strip().translate(REVEALED)


def _answer_source(text: str, percent: str, feedback: str) -> str:
    return text + (f" ~{percent}%" if percent else "") + (f" // {_escaped(feedback)}" if feedback else "")


def write_gap(content: Json, key: Json) -> str:
    """Return what stands between the brackets."""
    rows: Iterable[tuple[str, str, str]]
    settings = [] if key["weight"] == 1 else [f"weight {number_text(key['weight'])}"]
    if content["kind"] == "choice":
        right = best_places(key)
        rows = (
            ("=" * (at in right) + _escaped(text), credit_text(key["credits"][at], at in right), key["feedback"][at])
            for at, text in enumerate(content["options"])
        )
    elif content["kind"] == "typed":
        rows = ((_escaped(text), percent, feedback) for text, percent, feedback in map(typed_row, key["answers"]))
        settings += [word for word, name in SWITCHES.items() if key[name]]
    else:
        rows = (
            (f"{value} ± {tolerance}" if tolerance else value, percent, feedback)
            for value, tolerance, percent, feedback in map(numerical_row, key["answers"])
        )
        settings += [f"unit {_escaped(content['unit'])}"] if content["unit"] else []
    answers = " | ".join(_answer_source(*row) for row in rows)
    return " ;; ".join(["#" * (content["kind"] == "numerical") + answers, *settings])


def _split_answer(source: str) -> tuple[str, str, str]:
    """The answer keeps its signs hidden, for the caller to read."""
    answer, _slashes, feedback = source.partition("//")
    text, tilde, percent = answer.rpartition("~")
    if not tilde or not percent.strip().endswith("%"):
        text, percent = answer, ""
    return text.strip(), percent.strip(), _plain(feedback)


def _drop_down(rows: Sequence[tuple[str, str, str]]) -> Gap:
    options = [_plain(text.removeprefix("=")) for text, _percent, _feedback in rows]
    if len(options) < 2 or not all(options) or len(set(options)) < len(options):
        raise ValidationError(_("A drop-down needs at least two options, all different, as in [[is | =are]]."))
    credits = [read_credit(percent, float(text.startswith("="))) for text, percent, _feedback in rows]
    key = {"credits": credits, "feedback": [feedback for _text, _percent, feedback in rows]}
    return {"kind": "choice", "options": options, "shuffle": True}, key


def _number(text: str, percent: str, feedback: str) -> Json:
    value, _sign, tolerance = re.sub(r"\+/?-", "±", text.removeprefix("#")).partition("±")
    return numerical_answer(_plain(value), _plain(tolerance), percent, feedback)


def read_gap(source: str) -> Gap:
    """Return a gap's content and key, or raise ValidationError."""
    answers, *named = ESCAPED.sub(lambda sign: HIDDEN[sign[1]], source).split(";;")
    settings = {word.lower(): _plain(value) for word, _space, value in (each.strip().partition(" ") for each in named)}
    rows = [_split_answer(each) for each in answers.split("|")]
    if rows[0][0].startswith("#"):
        content = {"kind": "numerical", "unit": settings.pop("unit", "")}
        key = key_with(Numerical(), {}, [_number(*row) for row in rows])
    elif any(text.startswith("=") for text, _percent, _feedback in rows):
        content, key = _drop_down(rows)
    else:
        switches = {name: settings.pop(word, None) is not None for word, name in SWITCHES.items()}
        accepted = [typed_answer(_plain(text), percent, feedback) for text, percent, feedback in rows]
        content, key = {"kind": "typed"}, key_with(Typed(), switches, accepted)
    weight = read_number(settings.pop("weight", "1"))
    if not 0 < weight <= 1000:
        raise ValidationError(_("A weight must be above 0 and at most 1000."))
    if settings:
        raise ValidationError(_("This kind of gap has no setting “%(word)s”.") % {"word": _plain(next(iter(settings)))})
    return content, {"weight": weight} | key
