"""Questions answered by typing a word, a number or a short phrase."""

import re
import unicodedata

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import Editor, QuestionType

LONGEST_ANSWER = 500
# What phones and word processors put in place of the plain keys.
PLAIN_SIGNS = str.maketrans("‘’ʼ´“”−–", "''''\"\"--")


def comparable(text: str, *, case_matters: bool) -> str:
    """Remove the differences that no teacher would mark wrong."""
    text = unicodedata.normalize("NFC", text if case_matters else text.casefold()).translate(PLAIN_SIGNS)
    text = " ".join(text.split())
    # A comma before exactly three digits may group thousands, unless the number starts with 0.
    text = re.sub(r"^([-+]?(?:0(?=,)|\d+(?!,\d{3}$))),(\d+)$", r"\1.\2", text)
    # Spaces round a sign mean nothing; between digits or letters they do: 1 1/2 is not 11/2.
    return re.sub(r" ?([^\w ]) ?", r"\1", text)


def typed_key(accepted: list[str], *, case_matters: bool = False) -> Json:
    answers = [{"text": text, "credit": 1.0, "feedback": ""} for text in accepted]
    return {"answers": answers, "case_matters": case_matters, "exact": False, "wildcards": False}


class TypedEditor(Editor):
    accepted = forms.CharField(
        label=_("Accepted answers"),
        help_text=_("One on each line. Spacing, curly apostrophes and decimal commas are forgiven."),
        max_length=10_000,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    case_matters = forms.BooleanField(label=_("Capital letters matter"), required=False)

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        return key | {"accepted": "\n".join(each["text"] for each in key["answers"])}

    def content_and_key(self) -> tuple[Json, Json]:
        accepted = [line.strip() for line in self.cleaned_data["accepted"].splitlines() if line.strip()]
        return {}, typed_key(accepted, case_matters=self.cleaned_data["case_matters"])


class Typed(QuestionType):
    name = "typed"
    label = _("Typed answer")
    editor = TypedEditor
    is_typed = True

    def show_inputs(self, content: Json, response: str | None, seed: int | None) -> SafeString:
        return render_to_string(
            "assessment/question_types/typed.html", {"longest": LONGEST_ANSWER, "response": response}
        )

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> str | None:
        # PostgreSQL cannot store a NUL.
        return submitted.get("answer", "").replace("\0", "").strip()[:LONGEST_ANSWER] or None

    def mark(self, key: Json, response: str) -> float:
        given = comparable(response, case_matters=key["case_matters"])
        matches = (
            each for each in key["answers"] if given == comparable(each["text"], case_matters=key["case_matters"])
        )
        return max((float(each["credit"]) for each in matches), default=0.0)

    def show_response(self, content: Json, response: str) -> SafeString:
        return escape(response)

    def show_key(self, content: Json, key: Json) -> SafeString:
        return escape(self.key_text(content, key))

    def response_text(self, content: Json, response: str) -> str:
        return response

    def key_text(self, content: Json, key: Json) -> str:
        return f" {gettext('or')} ".join(each["text"] for each in key["answers"])

    def unmatched(self, key: Json, response: str) -> list[tuple[int, str]]:
        return [] if self.mark(key, response) else [(0, response)]

    def accepting(self, key: Json, gap: int, text: str) -> Json:
        return key | {"answers": key["answers"] + typed_key([text])["answers"]}
