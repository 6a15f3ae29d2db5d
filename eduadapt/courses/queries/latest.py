"""The results that count, for a whole class at once."""

from itertools import chain, groupby
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from eduadapt.courses.models import Result

# Making a UUID for each of thousands of results would cost more than all the rest, so ids are matched as text.
LEARNER_AS_TEXT = Cast("learner", TextField())


def as_text(learner_id: UUID) -> str:
    """As `LEARNER_AS_TEXT` gives it."""
    return str(learner_id) if connection.features.has_native_uuid_field else learner_id.hex


def latest_results(results: QuerySet[Result], *fields: Any) -> dict[UUID, dict[str, Any]]:
    """By activity and `LEARNER_AS_TEXT`, these fields of the latest result: a tuple, or the only one itself.

    They must be plain text and numbers, since the ORM's conversions, which would double the cost, are left out.
    """
    rows = results.values_list(Cast("activity", TextField()), LEARNER_AS_TEXT, *fields)
    compiler: Any = rows.order_by("activity_id", "learner_id", "known_at", "pk").query.get_compiler(rows.db)
    by_activity = groupby(chain.from_iterable(compiler.execute_sql()), itemgetter(0))
    by_learner = itemgetter(1, slice(2, None) if fields[1:] else 2)
    return {UUID(activity): dict(map(by_learner, own)) for activity, own in by_activity}
