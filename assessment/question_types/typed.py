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

from assessment.question_types.interface import Editor, Json, QuestionType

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
        return key | {"accepted": "\n".join(key["accepted"])}

    def content_and_key(self) -> tuple[Json, Json]:
        accepted = [line.strip() for line in self.cleaned_data["accepted"].splitlines() if line.strip()]
        return {}, {"accepted": accepted, "case_matters": self.cleaned_data["case_matters"]}


class Typed(QuestionType):
    name = "typed"
    label = _("Typed answer")
    editor = TypedEditor

    def show(self, content: Json) -> SafeString:
        return render_to_string("assessment/question_types/typed.html", {"longest": LONGEST_ANSWER})

    def read(self, content: Json, submitted: QueryDict) -> str | None:
        # PostgreSQL cannot store a NUL.
        return submitted.get("answer", "").replace("\0", "").strip()[:LONGEST_ANSWER] or None

    def mark(self, key: Json, response: str) -> float:
        given = comparable(response, case_matters=key["case_matters"])
        return float(any(given == comparable(each, case_matters=key["case_matters"]) for each in key["accepted"]))

    def show_response(self, content: Json, response: str) -> SafeString:
        return escape(response)

    def show_key(self, content: Json, key: Json) -> SafeString:
        return escape(f" {gettext('or')} ".join(key["accepted"]))
