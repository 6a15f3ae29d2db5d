"""Which question each column is about."""

import re
from collections.abc import Callable, Sequence

from assessment.importing.headings import loose_question_key, question_key

Places = list[int | None]


def match_names(columns: Sequence[str], questions: Sequence[str]) -> Places:
    """Each column's place among the questions. The closest spelling wins, and no question is matched twice."""
    places: Places = [None] * len(columns)
    for spelling in (str, question_key, loose_question_key):
        _match_rest(places, columns, questions, spelling)
    return places


def match_texts(places: Places, texts: Sequence[str], stems: Sequence[str]) -> None:
    """Match the columns that are still open by their wording, if no other column or question shares it."""
    for spelling in (question_key, _words):
        _match_rest(places, texts, stems, spelling)


def _words(text: str) -> str:
    """A text without its gaps, markup and punctuation, which differ between platforms. Signs in sums count."""
    return re.sub(r"[^\w+×÷=<>−]|_", "", question_key(re.sub(r"\[+[^\[\]]*\]+", "", text)))


def _match_rest(
    places: Places, columns: Sequence[str], questions: Sequence[str], spelling: Callable[[str], str]
) -> None:
    taken = set(places)
    free: dict[str, list[int]] = {}
    for place, name in enumerate(questions):
        if place not in taken:
            free.setdefault(spelling(name), []).append(place)
    waiting: dict[str, list[int]] = {}
    for column, name in enumerate(columns):
        if places[column] is None:
            waiting.setdefault(spelling(name), []).append(column)
    for key, (column, *rivals) in waiting.items():
        if key and not rivals and len(free.get(key, [])) == 1:
            places[column] = free[key][0]
