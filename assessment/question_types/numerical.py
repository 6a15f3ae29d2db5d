"""Questions answered by a number. A response is the number as typed, without the question's unit."""

import unicodedata

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.numbers import values_of
from assessment.question_types.typed import TextBox
from eduadapt import limits

# In binary, 0.3 - 0.2 is not quite 0.1, and an answer on the edge of the tolerance must still count.
RELATIVE_SLACK = 1e-13


def _is_within(value: float, answer: Json) -> bool:
    if answer["value"] is None:
        return True
    slack = RELATIVE_SLACK * (abs(answer["value"]) + answer["tolerance"])
    return bool(abs(value - answer["value"]) <= answer["tolerance"] + slack)


def _spelling(unit: str) -> str:
    """Equal for m/s², m/s^2 and m / s2. Case stays, since mW is not MW."""
    return "".join(unicodedata.normalize("NFKC", unit).replace("^", "").replace("−", "-").split())


def _without_unit(text: str, unit: str) -> str:
    unit = _spelling(unit)
    for cut in range(1, len(text) if unit else 0):
        for number, rest in ((text[:cut], text[cut:]), (text[cut:], text[:cut])):
            if _spelling(rest) == unit and values_of(number):
                return number.strip()
    return text


class Numerical(TextBox):
    name = "numerical"
    label = _("Number")

    def show_inputs(self, content: Json, response: str | None, seed: int | None) -> SafeString:
        context = {
            "longest": limits.MAX_TYPED_ANSWER_LENGTH,
            "response": response,
            "unit": content["unit"],
            "is_number": True,
        }
        return render_to_string("assessment/question_types/typed.html", context)

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> str | None:
        text = super().read(content, submitted, seed)
        return text if text is None or values_of(text) else _without_unit(text, content["unit"])

    def objection(self, content: Json, response: str) -> str:
        if values_of(response):
            return ""
        if content["unit"]:
            return gettext("Type a number of %(unit)s, such as 12, -0.5, 3/4 or 2e6.") % content
        return gettext("Type a number, such as 12, -0.5, 3/4 or 2e6.")

    def match(self, key: Json, response: str) -> Json | None:
        """Of the two things that 1,250 may mean, the student gets the better."""
        matches = (
            next((answer for answer in key["answers"] if _is_within(value, answer)), None)
            for value in values_of(response)
        )
        return max(filter(None, matches), key=lambda answer: answer["credit"], default=None)

    def is_catch_all(self, key: Json, answer: Json) -> bool:
        return answer["value"] is None

    def unmatched(self, key: Json, response: str) -> list[tuple[int, str]]:
        """A key holds only numbers, so nothing else can be accepted."""
        return super().unmatched(key, response) if values_of(response) else []

    def accepting(self, key: Json, gap: int, text: str) -> Json:
        return super().accepting(key, gap, text) if values_of(text) else key

    def answer_for(self, key: Json, text: str) -> Json:
        known = [answer["value"] for answer in key["answers"] if answer["value"] is not None]
        nearest = min(values_of(text), key=lambda value: min((abs(value - each) for each in known), default=0))
        return {"value": nearest, "tolerance": 0.0}

    def response_text(self, content: Json, response: str) -> str:
        return f"{response} {content['unit']}".rstrip() if values_of(response) else response

    def answer_text(self, content: Json, key: Json, answer: Json) -> str:
        if answer["value"] is None:
            return gettext("any other number")
        tolerance = f" ± {answer['tolerance']:.6g}" if answer["tolerance"] else ""
        return f"{answer['value']:.15g}{tolerance} {content['unit']}".rstrip()
