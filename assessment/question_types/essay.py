"""Questions answered in the student's own words, and marked by the teacher."""

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import QuestionType
from eduadapt import limits


class Essay(QuestionType):
    """An essay past the limit is kept whole, and both the student and the marker are told."""

    name = "essay"
    label = _("Essay")
    is_marked_by_hand = True

    def show_inputs(self, content: Json, response: str | None, seed: int | None) -> SafeString:
        context = {
            "response": response,
            "longest": limits.MAX_ESSAY_LENGTH,
            "is_over": len(response or "") > limits.MAX_ESSAY_LENGTH,
        }
        return render_to_string("assessment/question_types/essay.html", context)

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> str | None:
        # PostgreSQL cannot store a NUL.
        return submitted.get("answer", "").replace("\0", "").replace("\r\n", "\n").strip() or None

    def objection(self, content: Json, response: str) -> str:
        if len(response) <= limits.MAX_ESSAY_LENGTH:
            return ""
        counts = {"length": f"{len(response):,}", "longest": f"{limits.MAX_ESSAY_LENGTH:,}"}
        return gettext("This answer has %(length)s characters, and the limit is %(longest)s.") % counts

    def mark(self, key: Json, response: str) -> None:
        return None

    def show_response(self, content: Json, response: str) -> SafeString:
        text = format_html('<div class="essay-text">{}</div>', response)
        excess = self.objection(content, response)
        return format_html('{}<p class="hint">{}</p>', text, excess) if excess else text

    def show_key(self, content: Json, key: Json) -> SafeString:
        return SafeString()

    def response_text(self, content: Json, response: str) -> str:
        return response

    def key_text(self, content: Json, key: Json) -> str:
        return ""
