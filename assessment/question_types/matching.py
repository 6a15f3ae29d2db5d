"""Questions answered by picking a choice for each prompt. Each pair earns an equal share."""

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.drop_down import DROP_DOWN
from assessment.question_types.interface import QuestionType, are_in_place, spoken_label
from assessment.question_types.parts import part_name, part_of
from eduadapt.markup import plain_text, render_inline

Picks = list[int | None]


def _list_of(content: Json) -> Json:
    return {"options": content["choices"], "shuffle": True}


def _pairs(content: Json, response: Picks) -> list[tuple[str, str]]:
    chosen = ["—" if place is None else content["choices"][place] for place in response]
    return list(zip(content["prompts"], chosen, strict=True))


class Matching(QuestionType):
    name = "matching"
    label = _("Matching")

    def show_inputs(self, content: Json, response: Picks | None, seed: int | None) -> SafeString:
        picks = response or [None] * len(content["prompts"])
        rows = [
            (
                part_name(number),
                render_inline(prompt),
                spoken_label(prompt),
                DROP_DOWN.entries(_list_of(content), picks[number], seed),
            )
            for number, prompt in enumerate(content["prompts"])
        ]
        return render_to_string("assessment/question_types/matching.html", {"rows": rows})

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> Picks | None:
        numbers = range(len(content["prompts"]))
        picks = [DROP_DOWN.read(_list_of(content), part_of(submitted, number), seed) for number in numbers]
        return picks if any(pick is not None for pick in picks) else None

    def mark(self, key: Json, response: Picks) -> float:
        return [pick == match for pick, match in zip(response, key["matches"], strict=True)].count(True) / len(response)

    def is_all_or_nothing(self, key: Json) -> bool:
        return len(key["matches"]) == 1

    def show_response(self, content: Json, response: Picks) -> SafeString:
        pairs = ((render_inline(prompt), choice) for prompt, choice in _pairs(content, response))
        return format_html('<ul class="mb-0">{}</ul>', format_html_join("", "<li>{} → {}</li>", pairs))

    def show_key(self, content: Json, key: Json) -> SafeString:
        return self.show_response(content, key["matches"])

    def response_text(self, content: Json, response: Picks) -> str:
        return "; ".join(f"{plain_text(prompt)} → {choice}" for prompt, choice in _pairs(content, response))

    def key_text(self, content: Json, key: Json) -> str:
        return self.response_text(content, key["matches"])

    def is_laid_out_alike(self, old: Json, new: Json) -> bool:
        return are_in_place(old["prompts"], new["prompts"]) and len(old["choices"]) == len(new["choices"])
