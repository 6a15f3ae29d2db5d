"""A question as one version of a quiz asks it."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.http import QueryDict
from django.utils.safestring import SafeString

from assessment.drafts import Json
from assessment.media_names import REFERENCE
from assessment.models import AnswerKey
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.interface import QuestionType
from eduadapt.markup import plain_text, render_markdown


@dataclass(frozen=True)
class Item:
    key: AnswerKey
    points: float
    is_trial: bool = False
    draw: int | None = None

    @property
    def question_id(self) -> UUID:
        return self.key.version.question_id

    @property
    def passage_id(self) -> UUID | None:
        return self.key.version.passage_id

    @property
    def pool(self) -> str:
        return str(self.key.version.pool)

    @property
    def content(self) -> Json:
        content: Json = self.key.version.content
        return content

    @property
    def is_typed_in(self) -> bool:
        return bool(self.key.version.stem)

    @property
    def has_type(self) -> bool:
        """A column of points has none. A column of chosen letters has one, and a key, before it is typed in."""
        return bool(self.key.version.kind)

    @property
    def type(self) -> QuestionType:
        return QUESTION_TYPES[self.key.version.kind]

    @property
    def is_scored(self) -> bool:
        return not self.has_type or self.type.is_scored

    @property
    def is_essay(self) -> bool:
        return self.has_type and self.type.is_marked_by_hand

    @property
    def is_all_or_nothing(self) -> bool:
        return self.has_type and self.type.is_all_or_nothing(self.key.data)

    @cached_property
    def summary(self) -> str:
        return re.sub(r"\[\[\d+\]\]", "____", plain_text(self.key.version.stem))

    @cached_property
    def stem(self) -> SafeString:
        return self.type.show_stem(self.key.version.stem)

    @cached_property
    def passage(self) -> SafeString:
        return render_markdown(self.key.version.passage_text)

    @cached_property
    def unanswered(self) -> SafeString:
        return self.type.show(self.key.version.stem, self.content, None, None)

    def show(self, response: Any, seed: int | None) -> SafeString:
        if response is None and seed is None:
            return self.unanswered
        return self.type.show(self.key.version.stem, self.content, response, seed)

    def read(self, submitted: QueryDict, seed: int | None) -> Any:
        return self.type.read(self.content, submitted, seed)

    def points_for(self, response: Any) -> float | None:
        """None means that a teacher must mark it."""
        share = 0.0 if response is None else self.type.mark(self.key.data, response)
        return None if share is None else round(self.points * share, 6)

    @cached_property
    def right_answer(self) -> SafeString:
        return self.type.show_key(self.content, self.key.data)

    @cached_property
    def feedback(self) -> SafeString:
        return render_markdown(self.key.feedback)

    @cached_property
    def media(self) -> frozenset[str]:
        """The pictures and recordings that show with the question."""
        version = self.key.version
        return frozenset(REFERENCE.findall(json.dumps([version.stem, version.passage_text, version.content])))

    @cached_property
    def key_media(self) -> frozenset[str]:
        return frozenset(REFERENCE.findall(json.dumps([self.key.data, self.key.feedback])))
