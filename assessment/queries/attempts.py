"""Read attempts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.utils.safestring import SafeString

from assessment.models import Attempt, Quiz
from assessment.queries.sheets import Item, Sheet, sheet_of
from assessment.routing.interface import TOLERANCE, Points


def counting(attempts: Iterable[Attempt]) -> dict[UUID, Attempt]:
    """Return the attempt that stands for each learner: the latest with a band or, failing that, the one under way."""

    def rank(attempt: Attempt) -> tuple[bool, bool, float]:
        when = attempt.finished_at or attempt.started_at
        return attempt.band is not None, attempt.current is not None, when.timestamp()

    return {attempt.learner_id: attempt for attempt in sorted(attempts, key=rank)}


def own_attempt(quiz: Quiz, learner_id: UUID) -> Attempt | None:
    """An uploaded row with gaps gives no band, so it does not keep a student from sitting the quiz."""
    sittings = Attempt.objects.standing().filter(quiz=quiz, learner=learner_id).exclude(band=None, current=None)
    return counting(sittings).get(learner_id)


def points_on(sheet: Sheet, versions: Sequence[UUID], rows: Sequence[Sequence[float | None]]) -> Points:
    """Restate rows of points, each earned on its own version of some quiz, as points on this sheet."""
    places: dict[UUID, list[int]] = {}
    for place, version in enumerate(versions):
        places.setdefault(version, []).append(place)
    points = np.empty((len(rows), len(sheet.items)))
    for version, taken in places.items():
        points[taken] = sheet.points_from(sheet_of(version), [rows[place] for place in taken])
    return points


def points_of(attempts: Sequence[Attempt], sheet: Sheet) -> Points:
    return points_on(sheet, [each.version_id for each in attempts], [each.points for each in attempts])


def blanks_of(attempts: Sequence[Attempt], sheet: Sheet) -> list[set[int]]:
    """Return the questions of this sheet that each attempt left blank."""
    index_of = {pool: index for index, pool in enumerate(sheet.pools)}
    pools = ([sheet_of(each.version_id).pools[index] for index in each.blanks] for each in attempts)
    return [{index_of[pool] for pool in row if pool in index_of} for row in pools]


@dataclass(frozen=True)
class MarkedAnswer:
    index: int
    item: Item
    earned: float
    is_blank: bool
    response: Any

    @property
    def is_right(self) -> bool:
        return self.earned >= self.item.points - TOLERANCE

    @property
    def given(self) -> SafeString | None:
        if self.response is None:
            return None
        return self.item.type.show_response(self.item.key.version.content, self.response)


def marked_answers(attempt: Attempt, responses: dict[int, Any] | None = None) -> list[MarkedAnswer]:
    """Return what was asked, in order. An uploaded row has points but no responses."""
    if responses is None:
        responses = dict(attempt.responses.values_list("index", "data"))
    items = sheet_of(attempt.version_id).items
    return [
        MarkedAnswer(index, items[index], attempt.points[index], index in attempt.blanks, responses.get(index))
        for index in attempt.asked or attempt.answers
    ]


def versions_with_other_bands(quiz: Quiz) -> list[UUID]:
    """Return the versions with results that differ from the current one in their bands, but not in their questions."""
    now = sheet_of(quiz.version_id)
    used = Attempt.objects.standing().filter(quiz=quiz, band__isnull=False).values_list("version", flat=True)
    return [
        sheet.version.pk
        for sheet in map(sheet_of, used.distinct())
        if sheet.bands != now.bands and (sheet.pools, sheet.scale.maxima) == (now.pools, now.scale.maxima)
    ]
