from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.forms.questions import LEAST_POINTS, MOST_POINTS
from assessment.queries.uploads import UploadPlan


class ConfirmUploadForm(forms.Form):
    """Asks only what this file leaves open."""

    attach = forms.BooleanField(
        label=_("Attach these results to the students' accounts"),
        help_text=_("Untick this if the file is about other students who happen to have the same numbers."),
        required=False,
        initial=True,
    )
    empty = forms.ChoiceField(
        label=_("What does an empty cell mean?"),
        widget=forms.RadioSelect,
        choices=[
            ("unasked", _("The student was not given that question")),
            ("blank", _("They left it blank: 0 points")),
        ],
    )
    namesakes = forms.ChoiceField(
        label=_("Are they the same people?"),
        widget=forms.RadioSelect,
        choices=[
            ("same", _("Yes: this file corrects or completes their results")),
            ("new", _("No: this is another class, so keep both")),
        ],
    )

    def __init__(self, data: Any, *, plan: UploadPlan) -> None:
        super().__init__(data)
        matches = any(row.student for row in plan.rows)
        for name, is_open in (("attach", matches), ("empty", plan.empty_cells), ("namesakes", plan.namesakes)):
            if not is_open:
                del self.fields[name]
        self.maximum_names = []
        if plan.makes_questions:
            for column, (question, most) in enumerate(zip(plan.table.questions, plan.table.maxima(), strict=True)):
                self.maximum_names.append(f"maximum_{column}")
                self.fields[f"maximum_{column}"] = forms.FloatField(
                    label=question, initial=f"{most:g}", min_value=LEAST_POINTS, max_value=MOST_POINTS
                )

    def maximum_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.maximum_names]

    def maxima(self) -> list[float]:
        return [self.cleaned_data[name] for name in self.maximum_names]
