"""The form that a student fills in."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from eduadapt import limits
from sequences.models.questionnaires import AGREEMENT, Answers, Item
from sequences.queries.scoring import Layout

LARGEST_NUMBER = 10**12


class AnswerForm(forms.Form):
    """One field for each item, named by its key."""

    def __init__(self, layout: Layout, *args: Any, is_draft: bool = False, **options: Any) -> None:
        super().__init__(*args, **options)
        for item in layout.items:
            field = self.fields[item.key] = _field(item, required=layout.is_required(item) and not is_draft)
            field.label = item.text
            field.error_messages["required"] = _("Please answer this one.")
            field.error_messages["invalid_choice"] = _("The options have changed. Please choose again.")

    def answers(self) -> Answers:
        """The valid answers, after `is_valid`."""
        return {key: None if answer == "" else answer for key, answer in self.cleaned_data.items()}


def _field(item: Item, *, required: bool) -> forms.Field:
    if item.kind == Item.Kind.TEXT:
        box = forms.Textarea({"rows": 3, "class": "form-control"})
        return forms.CharField(required=required, max_length=limits.MAX_FREE_TEXT_LENGTH, widget=box)
    if item.kind == Item.Kind.NUMBER:
        return forms.FloatField(
            required=required,
            min_value=-LARGEST_NUMBER if item.minimum is None else _short(item.minimum),
            max_value=LARGEST_NUMBER if item.maximum is None else _short(item.maximum),
            widget=forms.NumberInput({"class": "form-control"}),
            help_text=_limits(item),
        )
    is_likert = item.kind == Item.Kind.LIKERT
    choices: list[tuple[Any, Any]] = (
        [*enumerate(AGREEMENT, 1)] if is_likert else [(each, each) for each in item.options]
    )
    return forms.TypedChoiceField(
        required=required,
        # A radio button cannot be unticked.
        choices=choices if required else [*choices, ("", _("Prefer not to say"))],
        coerce=int if is_likert else str,
        widget=forms.RadioSelect({"class": "form-check-input"}),
    )


def _short(number: float) -> float:
    return int(number) if number.is_integer() else number


def _limits(item: Item) -> str:
    limits = [(_("At least %(number)s."), item.minimum), (_("At most %(number)s."), item.maximum)]
    return " ".join(text % {"number": _short(number)} for text, number in limits if number is not None)
