"""The full results that a quiz can learn from. They belong to its questions, whichever quiz asked them."""

from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from assessment.models import Attempt, Quiz, QuizItem
from assessment.queries.attempts import points_on
from assessment.queries.sheets import Sheet
from assessment.routing.interface import MINIMUM_RESULTS, Points


def _versions_sharing(sheet: Sheet) -> QuerySet[QuizItem, dict[str, object]]:
    return QuizItem.objects.filter(key__version__pool__in=sheet.pools).values("version")  # type: ignore[return-value]


def quizzes_sharing(sheet: Sheet) -> QuerySet[Quiz]:
    return Quiz.objects.filter(version__in=_versions_sharing(sheet))


def pilot_points(sheet: Sheet) -> Points:
    """Return one row a learner. A question met twice counts the first time, before its answer was seen."""
    attempts = Attempt.objects.standing().filter(
        version__in=_versions_sharing(sheet),
        taken_as__in=Attempt.UNBIASED,
        finished_at__isnull=False,
        is_practice=False,
        unmarked=[],
        lapsed=[],
    )
    found = list(
        attempts.order_by("started_at", "learner__name").values_list("version", "learner", "points", "trial_points")
    )
    earned = points_on(sheet, [row[0] for row in found], [row[2] + row[3] for row in found])
    first: dict[UUID, Points] = {}
    for (_, learner, *_rest), row in zip(found, earned, strict=True):
        first[learner] = np.where(np.isnan(first[learner]), row, first[learner]) if learner in first else row
    points = np.array(list(first.values())).reshape(len(first), len(sheet.items))
    return np.compress(~np.isnan(points).all(axis=1), points, axis=0)


def results_lacking(points: Points) -> list[int]:
    """Return how many more results each question needs."""
    return [max(0, MINIMUM_RESULTS - int(count)) for count in (~np.isnan(points)).sum(axis=0)]
