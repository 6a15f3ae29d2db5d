"""Questions answered by picking one option. A response is the option's place in the list."""

import random
from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import Editor, QuestionType
from eduadapt.markup import plain_text, render_inline

MOST_OPTIONS = 10


def single_key(right: int, options: int) -> Json:
    return {"credits": [float(place == right) for place in range(options)], "feedback": [""] * options}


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


class SingleChoice(QuestionType):
    name = "choice"
    label = _("Single choice")
    editor: type[Editor] = ChoiceEditor

    def options(self, content: Json) -> list[str]:
        return list(content["options"])

    def _places(self, content: Json, seed: int | None) -> list[int]:
        places = list(range(len(self.options(content))))
        if seed is not None and content.get("shuffle"):
            random.Random(seed).shuffle(places)
        return places

    def show_inputs(self, content: Json, response: Any, seed: int | None) -> SafeString:
        texts = self.options(content)
        options = [(render_inline(texts[place]), place == response) for place in self._places(content, seed)]
        return render_to_string("assessment/question_types/choice.html", {"options": options})

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> int | None:
        places = {str(shown): place for shown, place in enumerate(self._places(content, seed))}
        return places.get(submitted.get("answer", ""))

    def mark(self, key: Json, response: int) -> float:
        return max(0.0, float(key["credits"][response]))

    def show_response(self, content: Json, response: int) -> SafeString:
        return render_inline(self.options(content)[response])

    def show_key(self, content: Json, key: Json) -> SafeString:
        return self.show_response(content, _best(key))

    def response_text(self, content: Json, response: int) -> str:
        return plain_text(self.options(content)[response])

    def key_text(self, content: Json, key: Json) -> str:
        return self.response_text(content, _best(key))


class TrueFalseEditor(Editor):
    right = forms.TypedChoiceField(
        label=_("The statement is"), choices=[(0, _("True")), (1, _("False"))], coerce=int, widget=forms.RadioSelect
    )

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        return {"right": _best(key)}

    def content_and_key(self) -> tuple[Json, Json]:
        return {}, single_key(self.cleaned_data["right"], 2)


class TrueFalse(SingleChoice):
    name = "truefalse"
    label = _("True or false")
    editor = TrueFalseEditor

    def options(self, content: Json) -> list[str]:
        return [gettext("True"), gettext("False")]
