"""Show a question that is not stored yet, with its key."""

import re
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from assessment.drafts import Draft
from assessment.formats.bank import ReadQuestion
from assessment.queries.items import Item
from assessment.services.questions import unsaved_key
from eduadapt.markup import render_inline
from eduadapt.markup.media import SERVED

MEDIA_SOURCE = re.compile(f'(?<= src=")(?={SERVED.pattern}")/media/')


@dataclass(frozen=True)
class Option:
    text: SafeString
    percent: float
    feedback: str


def preview_of(question: ReadQuestion, *, number: int, is_known: bool, media_folder: str) -> SafeString:
    """Its pictures and recordings are fetched from `media_folder`, since the course does not hold them yet."""
    draft = question.draft
    item = Item(unsaved_key(draft), draft.points)
    context = {"draft": draft, "item": item, "warnings": question.warnings, "number": number, "is_known": is_known}
    html = render_to_string("assessment/_imported_question.html", context | {"options": _options(draft, item)})
    return SafeString(MEDIA_SOURCE.sub(media_folder, html))


def _options(draft: Draft, item: Item) -> list[Option]:
    return [
        Option(render_inline(text), 100 * draft.key["credits"][place], draft.key["feedback"][place])
        for place, text in enumerate(item.type.options(draft.content))
    ]
