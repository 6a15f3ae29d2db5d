"""A programme's method, and the questionnaire on strengths."""

from itertools import chain, zip_longest
from statistics import fmean
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from curricula.models.forecasts import METHOD_NAMES, OFFERED_METHODS
from sequences.models.questionnaires import AGREEMENT
from sequences.queries.scoring import POINTS
from sequences.ready_made.intelligences import INTELLIGENCES

# For each scale, its fields' names and statements.
STATEMENTS = [
    {f"{place}-{number}": text for number, text in enumerate(scale.raising + scale.lowering)}
    for place, scale in enumerate(INTELLIGENCES.scales)
]


class MethodForm(forms.Form):
    method = forms.ChoiceField(
        label=_("The method beside students' boards"),
        choices=[(each.value, METHOD_NAMES[each]) for each in OFFERED_METHODS],
        widget=forms.RadioSelect({"class": "form-check-input"}),
    )


class ProfileForm(forms.Form):
    """The ready-made questionnaire, for a student who may be in no course."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Scales take turns, so that like statements do not stand together.
        for name, text in filter(None, chain.from_iterable(zip_longest(*(each.items() for each in STATEMENTS)))):
            self.fields[name] = forms.TypedChoiceField(
                label=text,
                choices=[*enumerate(AGREEMENT, 1)],
                coerce=int,
                widget=forms.RadioSelect({"class": "form-check-input"}),
                error_messages={"required": _("Please answer this one.")},
            )

    def scores(self) -> dict[str, float]:
        """The mean of each scale, by its name, after `is_valid`."""
        given = self.cleaned_data
        return {
            scale.name: fmean(
                POINTS + 1 - given[name] if text in scale.lowering else given[name] for name, text in asked.items()
            )
            for scale, asked in zip(INTELLIGENCES.scales, STATEMENTS, strict=True)
        }
