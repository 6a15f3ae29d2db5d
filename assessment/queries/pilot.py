"""The results that a quiz can learn from. They belong to its questions, whichever quiz asked them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import Min, Q, QuerySet

from assessment.models import Attempt, Quiz, QuizItem, Response
from assessment.queries.attempts import points_on
from assessment.queries.sheets import Sheet, sheet_of
from assessment.routing.interface import MINIMUM_RESULTS, Points
from eduadapt.bulk_reading import read_values
from eduadapt.prepared import prepared

_NOT_DELETED = Q(version__quiz__activity__course__deleted_at=None)


class _Row(NamedTuple):
    pk: UUID
    quiz: UUID
    version: UUID
    learner: UUID
    taken_as: str
    points: list[float | None]
    trial_points: list[float | None]
    asked: list[int]
    skips: list[int]
    lapsed: list[int]
    unmarked: list[int]
    current: int | None
    steps: int
    stopped_after: int | None


@dataclass(frozen=True)
class Evidence:
    """Each table has at most one row a learner."""

    # Pilots, random checks and uploads. No answer decided what was asked, so these may test a model.
    pilot: Points
    # Adaptive attempts, each with every answer that steered it.
    routed: Points
    students: int

    @property
    def results_lacking(self) -> list[int]:
        """How many more results each question needs."""
        counts = (~np.isnan(self.pilot)).sum(axis=0) + (~np.isnan(self.routed)).sum(axis=0)
        return [max(0, MINIMUM_RESULTS - int(count)) for count in counts]


def _versions_sharing(pools: Sequence[str | UUID], courses: Q = _NOT_DELETED) -> QuerySet[QuizItem, dict[str, object]]:
    return QuizItem.objects.filter(courses, key__version__pool__in=pools).values("version")  # type: ignore[return-value]


@prepared
def quizzes_asking(*pools: UUID) -> QuerySet[Quiz]:
    return Quiz.objects.filter(version__in=_versions_sharing(pools)).only("pk").order_by("pk")


def attempts_sharing(sheet: Sheet) -> QuerySet[Attempt]:
    """A quiz that is deleted still has its own course's, since an erasure retrains it meanwhile."""
    own = Quiz.objects.filter(pk=sheet.version.quiz_id).values("activity__course")
    versions = _versions_sharing(sheet.pools, _NOT_DELETED | Q(version__quiz__activity__course__in=own))
    return Attempt.objects.standing().filter(version__in=versions, finished_at__isnull=False, is_practice=False)


def results_lacking_for(sheet: Sheet) -> list[int]:
    """Later attempts only add results, so where the earliest are enough the rest need not be read."""
    lacking = evidence_for(sheet, earliest=10 * MINIMUM_RESULTS).results_lacking
    return evidence_for(sheet).results_lacking if any(lacking) else lacking


def evidence_for(sheet: Sheet, *, earliest: int | None = None) -> Evidence:
    """A question met twice counts the first time, and a repeat attempt adds only questions that are new to the quiz."""
    finished = attempts_sharing(sheet).order_by("started_at", "learner__name")[:earliest]
    found = list(map(_Row._make, read_values(finished, *_Row._fields)))
    earned = points_on(sheet, [each.version for each in found], [each.points + each.trial_points for each in found])
    column_of = {pool: column for column, pool in enumerate(sheet.pools)}
    sources = {version: sheet_of(version) for version in {each.version for each in found}}
    columns = {version: [column_of.get(item.pool) for item in each.askable] for version, each in sources.items()}
    in_quiz = {version: np.isin(sheet.pools, each.pools) for version, each in sources.items()}
    dropped_at = _first_dropped(found)

    met: dict[object, Any] = defaultdict(lambda: np.zeros(len(sheet.items), dtype=bool))
    pilot: dict[UUID, Points] = {}
    routed: dict[UUID, Points] = {}
    for attempt, row, answered in zip(found, earned, ~np.isnan(earned), strict=True):
        learner = attempt.learner
        is_new = answered & ~met[learner] & ~met[learner, attempt.quiz]
        met[learner] |= answered
        if attempt.taken_as != Attempt.TakenAs.UPLOADED:
            met[learner, attempt.quiz] |= in_quiz[attempt.version]
        if attempt.lapsed or attempt.unmarked:
            continue
        if attempt.taken_as not in Attempt.UNBIASED:
            usable = [column if column is not None and is_new[column] else None for column in columns[attempt.version]]
            kept = _ignorable(attempt, usable, dropped_at.get(attempt.pk))
            _add(routed, learner, row, np.isin(np.arange(len(row)), kept))
        elif attempt.current is None:
            # Gaps that an earlier adaptive attempt left in this one depend on its answers, so the two stay together.
            has_gaps = learner in routed and (answered & ~np.isnan(routed[learner])).any()
            _add(routed if has_gaps else pilot, learner, row, is_new)
    tables = (np.array(list(rows.values())).reshape(len(rows), len(sheet.items)) for rows in (pilot, routed))
    return Evidence(next(tables), next(tables), len(pilot.keys() | routed.keys()))


def _add(rows: dict[UUID, Points], learner: UUID, row: Points, kept: Any) -> None:
    if kept.any():
        rows[learner] = np.where(kept, row, rows.get(learner, np.nan))


def _ignorable(attempt: _Row, columns: list[int | None], dropped_at: int | None) -> list[int]:
    """Return the columns of an adaptive attempt that can be fitted as if no one had chosen them (Rubin, 1976).

    That holds up to the first answer that steered the route and is not in the row: one to a question that this quiz
    lacks, that was dropped, or that the learner had met before. Questions on trial steer nothing and come by chance.
    """
    responses, counting = attempt.asked[: attempt.stopped_after or 0], len(attempt.points)
    route = responses if dropped_at is None else responses[: max(dropped_at - len(attempt.skips), 0)]
    route = [index for index in route if index < counting]
    route = route[: next((place for place, index in enumerate(route) if columns[index] is None), len(route))]
    # Putting a question off tells something of its answer, which must then be in the row too.
    if not {index for index in attempt.skips if index < counting}.issubset(route):
        route = []
    trials = [index for index in responses if index >= counting]
    return [column for index in route + trials if (column := columns[index]) is not None]


def _first_dropped(attempts: list[_Row]) -> dict[UUID, int]:
    """Return the place of each adaptive attempt's first response to a question that a regrade has since cut out."""
    cut = (each for each in attempts if each.stopped_after and each.steps > len(each.asked) + len(each.skips))
    places: dict[UUID, int] = {}
    for version in {each.version for each in cut}:
        responses = Response.objects.filter(attempt__version=version).exclude(question__in=sheet_of(version).index_of)
        places.update(responses.values_list("attempt").annotate(Min("position")))
    return places
