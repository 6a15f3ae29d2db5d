"""What every type of question does: be edited, be shown, read an answer, mark it and explain it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Json = dict[str, Any]


class Editor(forms.Form):
    """The teacher's fields for one type, besides the stem."""

    template_name = "assessment/question_types/editor.html"

    @staticmethod
    def initial_from(content: Json, key: Json) -> Json:
        raise NotImplementedError

    def content_and_key(self) -> tuple[Json, Json]:
        raise NotImplementedError


class QuestionType(ABC):
    """`content` is all that a student may see before answering; `key` is the rest. Both are stored as JSON."""

    name: str
    label: "StrOrPromise"
    editor: type[Editor]

    @abstractmethod
    def show(self, content: Json) -> SafeString:
        """Return the inputs. They are labelled by the element whose id is "stem"."""

    @abstractmethod
    def read(self, content: Json, submitted: QueryDict) -> Any:
        """Return the response as JSON, or None if there is none."""

    @abstractmethod
    def mark(self, key: Json, response: Any) -> float:
        """Return the share of the points earned, from 0 to 1."""

    @abstractmethod
    def show_response(self, content: Json, response: Any) -> SafeString: ...

    @abstractmethod
    def show_key(self, content: Json, key: Json) -> SafeString: ...
