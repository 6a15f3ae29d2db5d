"""What a student sees while answering, in a real sitting and in the teacher's walk-through."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from assessment.models import Attempt
from assessment.queries.items import Item
from assessment.queries.sheets import sheet_of
from assessment.services.progression import may_skip

# As eduadapt.markup writes a recording, after sanitising.
PLAYER = re.compile(r'<(audio|video)\b[^>]*? src="(/media/([^"]+))"[^>]*>.*?</\1>', re.DOTALL)


def fingerprint(response: Any) -> str:
    """A page sends back this mark of the answer that it showed, so that a stale tab does not undo a newer answer."""
    return hashlib.sha256(json.dumps(response, sort_keys=True).encode()).hexdigest()[:16]


def read_response(attempt: Attempt, item: Item, submitted: QueryDict) -> Any:
    return item.read(submitted, _seed(attempt, item))


def _seed(attempt: Attempt, item: Item) -> int | None:
    return attempt.seed ^ (item.question_id.int >> 96) if attempt.shuffles_options else None


def seconds_left(attempt: Attempt) -> int | None:
    return max(0, ceil((attempt.deadline_at - timezone.now()).total_seconds())) if attempt.deadline_at else None


def player(attempt: Attempt, name: str, *, is_playing: bool) -> SafeString:
    used = len(attempt.plays.get(name, []))
    context = {"name": name, "used": used, "left": max(0, attempt.quiz.plays_allowed - used), "is_playing": is_playing}
    return render_to_string("assessment/sitting/_player.html", context | {"is_video": name.endswith(("mp4", "webm"))})


@dataclass(frozen=True)
class Place:
    number: int
    is_answered: bool


@dataclass
class Screen:
    attempt: Attempt
    notice: str = ""
    # An answer that was sent back unrecorded, to be shown again.
    echo: Any = None
    playing: str = ""
    is_walk: bool = False

    def __post_init__(self) -> None:
        assert self.attempt.current is not None
        self.sheet, self.index = sheet_of(self.attempt.version_id), self.attempt.current
        self.item = self.sheet.askable[self.index]
        self.is_navigable = self.attempt.is_navigable and not self.is_walk
        self.notice = self.notice or self._objection(self.index)

    def _objection(self, index: int) -> str:
        item, response = self.sheet.askable[index], self.attempt.given[index]
        return item.type.objection(item.content, response) if self.is_navigable and response is not None else ""

    @property
    def objections(self) -> list[tuple[int, str]]:
        """Saved answers that cannot be what the student meant, by the question's number."""
        return [(at + 1, text) for at, index in enumerate(self.attempt.order) if (text := self._objection(index))]

    @cached_property
    def number(self) -> int:
        return 1 + (self.attempt.order.index(self.index) if self.is_navigable else len(self.attempt.asked))

    @property
    def length(self) -> int | None:
        """Unknown while the quiz adapts. A random check must look the same, or students would try differently."""
        if self.attempt.taken_as in (Attempt.TakenAs.ADAPTIVE, Attempt.TakenAs.CHECK):
            return None
        return len({*self.attempt.order, *self.attempt.asked})

    @property
    def response(self) -> Any:
        return self.attempt.given[self.index] if self.echo is None else self.echo

    @property
    def seen(self) -> str:
        return fingerprint(self.attempt.given[self.index])

    @property
    def passage(self) -> SafeString:
        return self._with_players(self.item.passage) if self.item.passage_id else SafeString()

    @property
    def descriptions(self) -> list[SafeString]:
        return [self._with_players(each.stem) for each in self.sheet.descriptions.get(self.index, [])]

    @property
    def question(self) -> SafeString:
        return self._with_players(self.item.show(self.response, _seed(self.attempt, self.item)))

    @cached_property
    def places(self) -> list[Place]:
        given = self.attempt.given
        return [Place(at + 1, given[each] is not None) for at, each in enumerate(self.attempt.order)]

    @property
    def unanswered(self) -> int:
        return sum(not place.is_answered for place in self.places)

    @property
    def skips_left(self) -> int:
        return self.attempt.quiz.skips_allowed - len(self.attempt.skips) if may_skip(self.attempt) else 0

    @property
    def came_back(self) -> bool:
        return self.index in self.attempt.skips

    @property
    def seconds_left(self) -> int | None:
        return seconds_left(self.attempt)

    def _with_players(self, html: SafeString) -> SafeString:
        if not self.attempt.quiz.is_exam or self.is_walk:
            return html
        return SafeString(PLAYER.sub(lambda at: player(self.attempt, at[3], is_playing=at[3] == self.playing), html))
