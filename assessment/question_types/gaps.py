"""A text with gaps. Each gap is a small question of its own, and earns its weight's share."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.drop_down import DROP_DOWN
from assessment.question_types.gap_text import render_with_gaps
from assessment.question_types.interface import QuestionType, share
from assessment.question_types.numerical import Numerical
from assessment.question_types.parts import part_name, part_of
from assessment.question_types.typed import Typed
from eduadapt import limits

GAP_TYPES: dict[str, QuestionType] = {"typed": Typed(), "numerical": Numerical(), "choice": DROP_DOWN}


def _type_of_key(key: Json) -> QuestionType:
    """Marking sees no content, so a gap's kind is told from the fields of its key."""
    return GAP_TYPES["choice" if "credits" in key else "typed" if "case_matters" in key else "numerical"]


def _filled(gaps: list[Json], response: list[Any]) -> Iterator[tuple[int, Json, Any]]:
    paired = enumerate(zip(gaps, response, strict=True))
    return ((number, gap, given) for number, (gap, given) in paired if given is not None)


def _gap_seed(seed: int | None, number: int) -> int | None:
    return None if seed is None else seed + number


def _numbered(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else "; ".join(f"[{at}] {text}" for at, text in enumerate(texts, start=1))


def _gap_label(number: int) -> str:
    return gettext("Gap %(number)d") % {"number": number + 1}


class Gaps(QuestionType):
    name = "gaps"
    label = _("Gap-fill")
    is_typed = True

    def show(self, stem: str, content: Json, response: list[Any] | None, seed: int | None) -> SafeString:
        """A gap inside a formula, a link or a picture's description gets its input below the text."""
        unplaced = self._inputs(content, response, seed)
        text = render_with_gaps(stem, lambda number: unplaced.pop(number, None))
        return format_html('<div id="stem" class="stem gap-text">{}</div>{}', text, self._listed(unplaced))

    def show_stem(self, stem: str) -> SafeString:
        return render_with_gaps(stem, lambda number: format_html('<span class="gap-blank">[{}]</span>', number + 1))

    def show_inputs(self, content: Json, response: list[Any] | None, seed: int | None) -> SafeString:
        return self._listed(self._inputs(content, response, seed))

    def _listed(self, inputs: dict[int, SafeString]) -> SafeString:
        return format_html_join("", "<p>[{}] {}</p>", ((number + 1, html) for number, html in inputs.items()))

    def _inputs(self, content: Json, response: list[Any] | None, seed: int | None) -> dict[int, SafeString]:
        inputs = {}
        for number, gap in enumerate(content["gaps"]):
            given = response[number] if response else None
            entries = DROP_DOWN.entries(gap, given, _gap_seed(seed, number)) if gap["kind"] == "choice" else None
            context = {"name": part_name(number), "label": _gap_label(number), "gap": gap, "entries": entries}
            context |= {"response": given, "longest": limits.MAX_TYPED_ANSWER_LENGTH}
            inputs[number] = SafeString(render_to_string("assessment/question_types/gap.html", context).strip())
        return inputs

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> list[Any] | None:
        response = [
            GAP_TYPES[gap["kind"]].read(gap, part_of(submitted, number), _gap_seed(seed, number))
            for number, gap in enumerate(content["gaps"])
        ]
        return response if any(given is not None for given in response) else None

    def objection(self, content: Json, response: list[Any]) -> str:
        for number, gap, given in _filled(content["gaps"], response):
            if reason := GAP_TYPES[gap["kind"]].objection(gap, given):
                return f"{_gap_label(number)}: {reason}"
        return ""

    def mark(self, key: Json, response: list[Any]) -> float:
        filled = _filled(key["gaps"], response)
        earned = sum(gap["weight"] * _type_of_key(gap).mark(gap, given) for _number, gap, given in filled)
        return share(earned / (sum(gap["weight"] for gap in key["gaps"]) or 1))

    def is_all_or_nothing(self, key: Json) -> bool:
        return len(key["gaps"]) == 1 and _type_of_key(key["gaps"][0]).is_all_or_nothing(key["gaps"][0])

    def show_response(self, content: Json, response: list[Any]) -> SafeString:
        return escape(self.response_text(content, response))

    def show_key(self, content: Json, key: Json) -> SafeString:
        return escape(self.key_text(content, key))

    def explain(self, key: Json, response: list[Any]) -> SafeString:
        filled = _filled(key["gaps"], response)
        said = [(_gap_label(number), _type_of_key(gap).explain(gap, given)) for number, gap, given in filled]
        return format_html_join("", '<p class="hint mb-0">{}</p>{}', (each for each in said if each[1]))

    def response_text(self, content: Json, response: list[Any]) -> str:
        paired = zip(content["gaps"], response, strict=True)
        return _numbered(
            ["—" if given is None else GAP_TYPES[gap["kind"]].response_text(gap, given) for gap, given in paired]
        )

    def key_text(self, content: Json, key: Json) -> str:
        paired = zip(content["gaps"], key["gaps"], strict=True)
        return _numbered([GAP_TYPES[gap["kind"]].key_text(gap, its_key) for gap, its_key in paired])

    def is_laid_out_alike(self, old: Json, new: Json) -> bool:
        return len(old["gaps"]) == len(new["gaps"]) and all(
            was["kind"] == now["kind"] and GAP_TYPES[was["kind"]].is_laid_out_alike(was, now)
            for was, now in zip(old["gaps"], new["gaps"], strict=True)
        )

    def unmatched(self, key: Json, response: list[Any]) -> list[tuple[int, str]]:
        filled = _filled(key["gaps"], response)
        return [(number, given) for number, gap, given in filled if _type_of_key(gap).unmatched(gap, given)]

    def accepting(self, key: Json, gap: int, text: str) -> Json:
        gaps = list(key["gaps"])
        gaps[gap] = _type_of_key(gaps[gap]).accepting(gaps[gap], 0, text)
        return key | {"gaps": gaps}
