"""Keep what finished attempts said before they change, so that no later mark seems to have been known earlier."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import F

from assessment.models import Attempt, EarlierState
from eduadapt.bulk_reading import read_values

BATCH = 500


def keep_states(attempts: Sequence[Attempt], *, until: datetime | None) -> None:
    """Call it before the attempts are saved. Without `until`, a state stands until its attempt ends again."""
    for start in range(0, len(attempts), BATCH):
        ids = [each.pk for each in attempts[start : start + BATCH]]
        stored = Attempt.objects.filter(pk__in=ids, current=None, finished_at__isnull=False)
        # Nobody looks back on past students' rows, and they are the most.
        theirs = stored.filter(learner__enrolments__course=F("quiz__activity__course"))
        EarlierState.objects.bulk_create(
            EarlierState(
                attempt_id=pk,
                version_id=version,
                model_id=model,
                finished_at=at,
                until=until,
                fields=dict(zip(EarlierState.KEPT, kept, strict=True)),
            )
            for pk, version, model, at, *kept in read_values(
                theirs, "pk", "version", "model", "finished_at", *EarlierState.KEPT
            )
        )
