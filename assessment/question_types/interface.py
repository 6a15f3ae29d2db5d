"""What every type of question does: be shown, read an answer, mark it and explain it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

from assessment.drafts import Json
from eduadapt.markup import plain_text, render_inline, render_markdown

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ROUNDING = 0.0015


def share(credit: float) -> float:
    """Clip a credit to a mark. Files write thirds as 33.3 %, and three of those are still everything."""
    return 0.0 if credit < ROUNDING else 1.0 if credit > 1 - ROUNDING else float(credit)


def feedback_of(texts: Iterable[str]) -> SafeString:
    return SafeString("".join(render_markdown(text) for text in texts if text))


def spoken_label(text: str) -> str:
    """Return a name for an input whose label holds a formula or a player, which not every screen reader reads."""
    return plain_text(text) if re.search("<(math|audio|video)", render_inline(text)) else ""


def are_in_place(old: Sequence[str], new: Sequence[str]) -> bool:
    """Tell whether a list has at most been reworded: nothing is added, removed or moved."""
    return len(old) == len(new) and all(now == was or now not in old for was, now in zip(old, new, strict=True))


class QuestionType(ABC):
    """`content` is all that a student may see before answering; `key` is the rest. Both are stored as JSON.

    A `seed` shuffles the options, and None leaves them in order. Inputs carry an option's place on screen, since its
    stored place may give the key away; a response always holds stored places.
    """

    name: str
    label: "StrOrPromise"
    is_scored = True
    is_marked_by_hand = False
    # Some of its responses may be `unmatched`.
    is_typed = False

    def show(self, stem: str, content: Json, response: Any, seed: int | None) -> SafeString:
        """Return the stem, with the id "stem", and the inputs, filled in with the response if there is one."""
        inputs = self.show_inputs(content, response, seed)
        return format_html('<div id="stem" class="stem">{}</div>{}', self.show_stem(stem), inputs)

    def show_stem(self, stem: str) -> SafeString:
        """Return the stem for reading only."""
        return render_markdown(stem)

    @abstractmethod
    def show_inputs(self, content: Json, response: Any, seed: int | None) -> SafeString: ...

    @abstractmethod
    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> Any:
        """Return the response as JSON, or None if there is none. Every input's name starts with "answer"."""

    def objection(self, content: Json, response: Any) -> str:
        """Say why a response cannot be what the student meant, such as a word where a number is wanted."""
        return ""

    @abstractmethod
    def mark(self, key: Json, response: Any) -> float | None:
        """Return the share of the points earned, from 0 to 1, or None if a teacher must mark it."""

    def is_all_or_nothing(self, key: Json) -> bool:
        return False

    @abstractmethod
    def show_response(self, content: Json, response: Any) -> SafeString: ...

    @abstractmethod
    def show_key(self, content: Json, key: Json) -> SafeString: ...

    def explain(self, key: Json, response: Any) -> SafeString:
        """Return the feedback that belongs to this very response."""
        return SafeString()

    @abstractmethod
    def response_text(self, content: Json, response: Any) -> str:
        """Return plain text for a spreadsheet."""

    @abstractmethod
    def key_text(self, content: Json, key: Json) -> str: ...

    def options(self, content: Json) -> list[str]:
        """Return the options, if the question is answered by picking from one list."""
        return []

    def is_laid_out_alike(self, old: Json, new: Json) -> bool:
        """Tell whether two contents differ in their wording at most."""
        return are_in_place(self.options(old), self.options(new))

    def unmatched(self, key: Json, response: Any) -> list[tuple[int, str]]:
        """Return what was typed and matches nothing in the key, each with its gap's number from 0."""
        return []

    def accepting(self, key: Json, gap: int, text: str) -> Json:
        """Return a key that also gives full credit for one of the `unmatched`."""
        raise NotImplementedError
