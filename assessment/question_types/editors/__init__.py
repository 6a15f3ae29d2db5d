from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.choice import single_key
from assessment.question_types.typed import typed_key

MOST_OPTIONS = 10


class Editor(forms.Form):
    """The teacher's fields for one type, besides the stem."""

    template_name = "assessment/question_types/editor.html"

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        raise NotImplementedError

    def content_and_key(self) -> tuple[Json, Json]:
        raise NotImplementedError


def _best(key: Json) -> int:
    return int(key["credits"].index(max(key["credits"])))


class ChoiceEditor(Editor):
    template_name = "assessment/question_types/choice_editor.html"

    right = forms.IntegerField(
        min_value=0, max_value=MOST_OPTIONS - 1, error_messages={"required": _("Mark the right option.")}
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for place in range(MOST_OPTIONS):
            self.fields[f"option_{place}"] = forms.CharField(required=False, max_length=1000)

    def options(self) -> list[forms.BoundField]:
        return [self[f"option_{place}"] for place in range(MOST_OPTIONS)]

    def has_many_options(self) -> bool:
        return any(option.value() for option in self.options()[4:])

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        return {f"option_{place}": text for place, text in enumerate(content["options"])} | {"right": _best(key)}

    def _filled(self) -> dict[int, str]:
        return {place: text for place in range(MOST_OPTIONS) if (text := self.cleaned_data.get(f"option_{place}"))}

    def clean(self) -> None:
        filled = self._filled()
        if len(filled) < 2:
            raise forms.ValidationError(_("Give at least two options."))
        if len(set(filled.values())) < len(filled):
            raise forms.ValidationError(_("Two options are the same."))
        if "right" in self.cleaned_data and self.cleaned_data["right"] not in filled:
            raise forms.ValidationError(_("The option marked as right is empty."))

    def content_and_key(self) -> tuple[Json, Json]:
        filled = self._filled()
        key = single_key(list(filled).index(self.cleaned_data["right"]), len(filled))
        return {"options": list(filled.values()), "shuffle": True}, key


class TrueFalseEditor(Editor):
    right = forms.TypedChoiceField(
        label=_("The statement is"), choices=[(0, _("True")), (1, _("False"))], coerce=int, widget=forms.RadioSelect
    )

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        return {"right": _best(key)}

    def content_and_key(self) -> tuple[Json, Json]:
        return {}, single_key(self.cleaned_data["right"], 2)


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


EDITORS = {"choice": ChoiceEditor, "truefalse": TrueFalseEditor, "typed": TypedEditor}
