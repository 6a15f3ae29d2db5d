"""The results that count, for a whole class at once."""

from itertools import chain, groupby
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db.models import Func, QuerySet, TextField
from django.db.models.sql.constants import CURSOR

from eduadapt.courses.models import Result

ROWS_AT_ONCE = 500


class Hex(Func):
    """A UUID's `hex`. Making a UUID for each of thousands of rows would cost more than all the rest."""

    template = "REPLACE(CAST(%(expressions)s AS text), '-', '')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="%(expressions)s")


def latest_results(results: QuerySet[Result], *fields: Any) -> dict[UUID, dict[str, Any]]:
    """By activity and `Hex` of the learner, these fields of the latest result: a tuple, or the only one itself.

    They must be plain text and numbers, since the ORM's conversions, which would double the cost, are left out.
    """
    rows = results.values_list(Hex("activity"), Hex("learner"), *fields)
    compiler: Any = rows.order_by("activity_id", "learner_id", "known_at", "pk").query.get_compiler(rows.db)
    if (cursor := compiler.execute_sql(CURSOR)) is None:
        return {}
    by_learner = itemgetter(1, slice(2, None) if fields[1:] else 2)
    with cursor:
        # A few rows at a time, so that their memory is used again.
        found = chain.from_iterable(iter(lambda: cursor.fetchmany(ROWS_AT_ONCE), []))
        return {UUID(activity): dict(map(by_learner, own)) for activity, own in groupby(found, itemgetter(0))}
