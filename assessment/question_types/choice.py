"""Questions answered by picking one option. A response is the option's place in the list."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.question_types.interface import Editor, Json, QuestionType
from eduadapt.markup import render_inline

MOST_OPTIONS = 10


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
        return {f"option_{place}": text for place, text in enumerate(content["options"])} | key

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
        return {"options": list(filled.values())}, {"right": list(filled).index(self.cleaned_data["right"])}


class SingleChoice(QuestionType):
    name = "choice"
    label = _("Single choice")
    editor: type[Editor] = ChoiceEditor

    def options(self, content: Json) -> list[str]:
        return list(content["options"])

    def show(self, content: Json) -> SafeString:
        options = [render_inline(text) for text in self.options(content)]
        return render_to_string("assessment/question_types/choice.html", {"options": options})

    def read(self, content: Json, submitted: QueryDict) -> int | None:
        places = {str(place): place for place in range(len(self.options(content)))}
        return places.get(submitted.get("answer", ""))

    def mark(self, key: Json, response: int) -> float:
        return float(response == key["right"])

    def show_response(self, content: Json, response: int) -> SafeString:
        return render_inline(self.options(content)[response])

    def show_key(self, content: Json, key: Json) -> SafeString:
        return self.show_response(content, key["right"])


class TrueFalseEditor(Editor):
    right = forms.TypedChoiceField(
        label=_("The statement is"), choices=[(0, _("True")), (1, _("False"))], coerce=int, widget=forms.RadioSelect
    )

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        return key

    def content_and_key(self) -> tuple[Json, Json]:
        return {}, {"right": self.cleaned_data["right"]}


class TrueFalse(SingleChoice):
    name = "truefalse"
    label = _("True or false")
    editor = TrueFalseEditor

    def options(self, content: Json) -> list[str]:
        return [gettext("True"), gettext("False")]
