"""Questions answered by picking options. A response holds their places in the list."""

import random
from collections.abc import Container

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import QuestionType, feedback_of, share, spoken_label
from eduadapt.markup import plain_text, render_inline


def single_key(right: int, options: int) -> Json:
    return {"credits": [float(place == right) for place in range(options)], "feedback": [""] * options}


def best_places(key: Json) -> list[int]:
    best = max(key["credits"])
    return [place for place, credit in enumerate(key["credits"]) if credit == best]


def rewarded_places(key: Json) -> list[int]:
    return [place for place, credit in enumerate(key["credits"]) if credit > 0]


class OptionList(QuestionType):
    takes_several = False

    def options(self, content: Json) -> list[str]:
        return list(content["options"])

    def places(self, content: Json, seed: int | None) -> list[int]:
        """The stored place of each option, in the order shown."""
        places = list(range(len(self.options(content))))
        if seed is not None and content.get("shuffle"):
            random.Random(seed).shuffle(places)
        return places

    def _show_options(self, content: Json, chosen: Container[int | None], seed: int | None) -> SafeString:
        texts = self.options(content)
        options = [
            (render_inline(texts[place]), spoken_label(texts[place]), place in chosen)
            for place in self.places(content, seed)
        ]
        context = {"options": options, "takes_several": self.takes_several}
        return render_to_string("assessment/question_types/choice.html", context)

    def _places_by_value(self, content: Json, seed: int | None) -> dict[str, int]:
        return {str(shown): place for shown, place in enumerate(self.places(content, seed))}


class SingleChoice(OptionList):
    name = "choice"
    label = _("Single choice")

    def show_inputs(self, content: Json, response: int | None, seed: int | None) -> SafeString:
        return self._show_options(content, [response], seed)

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> int | None:
        return self._places_by_value(content, seed).get(submitted.get("answer", ""))

    def mark(self, key: Json, response: int) -> float:
        return share(key["credits"][response])

    def is_all_or_nothing(self, key: Json) -> bool:
        return all(share(credit) in (0, 1) for credit in key["credits"])

    def show_response(self, content: Json, response: int) -> SafeString:
        return render_inline(self.options(content)[response])

    def show_key(self, content: Json, key: Json) -> SafeString:
        right = ([self.show_response(content, place)] for place in best_places(key))
        return format_html_join(f" {gettext('or')} ", "{}", right)

    def explain(self, key: Json, response: int) -> SafeString:
        return feedback_of([key["feedback"][response]])

    def response_text(self, content: Json, response: int) -> str:
        return plain_text(self.options(content)[response])

    def key_text(self, content: Json, key: Json) -> str:
        return f" {gettext('or')} ".join(self.response_text(content, place) for place in best_places(key))


class TrueFalse(SingleChoice):
    name = "truefalse"
    label = _("True or false")

    def options(self, content: Json) -> list[str]:
        return [gettext("True"), gettext("False")]


class MultipleResponse(OptionList):
    name = "multiple"
    label = _("Multiple response")
    takes_several = True

    def show_inputs(self, content: Json, response: list[int] | None, seed: int | None) -> SafeString:
        return self._show_options(content, response or [], seed)

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> list[int] | None:
        ticked = set(submitted.getlist("answer"))
        return sorted(place for value, place in self._places_by_value(content, seed).items() if value in ticked) or None

    def mark(self, key: Json, response: list[int]) -> float:
        if key["all_or_nothing"]:
            return float(response == rewarded_places(key))
        return share(sum(key["credits"][place] for place in response))

    def is_all_or_nothing(self, key: Json) -> bool:
        return bool(key["all_or_nothing"])

    def show_response(self, content: Json, response: list[int]) -> SafeString:
        ticked = format_html_join("", "<li>{}</li>", ([render_inline(content["options"][place])] for place in response))
        return format_html('<ul class="mb-0">{}</ul>', ticked)

    def show_key(self, content: Json, key: Json) -> SafeString:
        return self.show_response(content, rewarded_places(key))

    def explain(self, key: Json, response: list[int]) -> SafeString:
        return feedback_of(key["feedback"][place] for place in response)

    def response_text(self, content: Json, response: list[int]) -> str:
        return "; ".join(plain_text(content["options"][place]) for place in response)

    def key_text(self, content: Json, key: Json) -> str:
        return self.response_text(content, rewarded_places(key))
