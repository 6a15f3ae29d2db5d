from itertools import takewhile

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Draft, Json
from assessment.question_types.editors.answers import key_with, numerical_answer, numerical_row, typed_answer, typed_row
from assessment.question_types.editors.base import Column, RowsEditor, extra_columns
from assessment.question_types.editors.fields import Line, Lines
from assessment.question_types.numerical import Numerical
from assessment.question_types.typed import Typed

TYPED_SETTINGS = ("case_matters", "exact", "wildcards")


def _fits_a_line(answer: Json) -> bool:
    return typed_row(answer) == (" ".join(answer["text"].split()), "", "")


class TypedEditor(RowsEditor):
    template_name = "assessment/question_types/typed_editor.html"
    about = _("Students type a word or a short phrase.")
    columns = (Column("text", _("Answer %(number)d")), *extra_columns("text"))
    least_rows = 2
    legend = _("Answers with feedback or part marks")
    hint = _("For a common mistake, give credit 0 and say what went wrong. An empty credit means 100.")
    fields_below = TYPED_SETTINGS

    accepted = Lines(
        label=_("Accepted answers"),
        help_text=_("One on each line. Capitals, spacing, curly apostrophes and decimal commas are forgiven."),
        rows=3,
    )
    case_matters = forms.BooleanField(label=_("Capital letters matter"), required=False)
    exact = forms.BooleanField(
        label=_("Spacing, apostrophes and commas must be exactly as I wrote them"), required=False
    )
    wildcards = forms.BooleanField(label=_("A * in an answer stands for any text"), required=False)

    def initial_from(self, stored: Draft) -> Json:
        # Only the leading ones, since the first match decides.
        accepted = [answer["text"] for answer in takewhile(_fits_a_line, stored.key["answers"])]
        cells = self.cells(map(typed_row, stored.key["answers"][len(accepted) :]))
        return cells | {name: stored.key[name] for name in TYPED_SETTINGS} | {"accepted": "\n".join(accepted)}

    def has_rows(self) -> bool:
        return self.more or any(field.value() for row in self.rows for field in (*row.main, *row.extra))

    def build(self) -> tuple[Json, Json]:
        accepted = [[line.strip(), "", ""] for line in self.cleaned_data["accepted"].split("\n") if line.strip()]
        answers = [typed_answer(*row) for row in (*accepted, *self.filled_rows().values())]
        return {}, key_with(Typed(), {name: self.cleaned_data[name] for name in TYPED_SETTINGS}, answers)


class NumericalEditor(RowsEditor):
    about = _("Students type a number. 0.5, 0,5, 1/2 and 5e-1 are all the same.")
    columns = (
        Column("number", _("Answer %(number)d")),
        Column("tolerance", _("Tolerance %(number)d (±)")),
        *extra_columns("number"),
    )
    least_rows = 1
    legend = _("Right answer")
    hint = _("A tolerance is a number, or a share such as 2%. The first row that fits decides; * is any other number.")
    fields_below = ("unit",)

    unit = Line(label=_("Unit (optional)"), longest=50, help_text=_("Shown after the box. Students need not type it."))

    def initial_from(self, stored: Draft) -> Json:
        return self.cells(map(numerical_row, stored.key["answers"])) | {"unit": stored.content["unit"]}

    def build(self) -> tuple[Json, Json]:
        answers = [numerical_answer(*row) for row in self.filled_rows().values()]
        return {"unit": self.cleaned_data["unit"]}, key_with(Numerical(), {}, answers)
