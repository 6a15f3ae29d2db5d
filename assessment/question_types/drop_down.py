"""A list of plain texts to pick from, in a gap or beside a prompt."""

import random
import re

from django.utils.html import escape
from django.utils.safestring import SafeString

from assessment.drafts import Json
from assessment.question_types.choice import SingleChoice


def _alphabetical(text: str) -> tuple[list[str], str]:
    """Padding puts 9 before 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())], text


class DropDown(SingleChoice):
    def places(self, content: Json, seed: int | None) -> list[int]:
        """Never the order written, in which the right one tends to come first."""
        texts = self.options(content)
        places = sorted(range(len(texts)), key=lambda place: _alphabetical(texts[place]))
        if seed is not None and content.get("shuffle"):
            random.Random(seed).shuffle(places)
        return places

    def entries(self, content: Json, response: int | None, seed: int | None) -> list[tuple[str, bool]]:
        """Each text in the order shown, and whether it is the one chosen."""
        return [(content["options"][place], place == response) for place in self.places(content, seed)]

    def show_response(self, content: Json, response: int) -> SafeString:
        return escape(self.response_text(content, response))

    def response_text(self, content: Json, response: int) -> str:
        return str(content["options"][response])


DROP_DOWN = DropDown()
