"""Text that stands between questions, and asks nothing."""

from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import QuestionType


class Description(QuestionType):
    name = "description"
    label = _("Description")
    is_scored = False

    def show_inputs(self, content: Json, response: None, seed: int | None) -> SafeString:
        return SafeString()

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> None:
        return None

    def mark(self, key: Json, response: None) -> float:
        return 0.0

    def show_response(self, content: Json, response: None) -> SafeString:
        return SafeString()

    def show_key(self, content: Json, key: Json) -> SafeString:
        return SafeString()

    def response_text(self, content: Json, response: None) -> str:
        return ""

    def key_text(self, content: Json, key: Json) -> str:
        return ""
