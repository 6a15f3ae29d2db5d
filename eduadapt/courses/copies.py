"""What apps copy their records with. Whatever is not named is carried over, so a new field needs no change here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import DEFAULT_DB_ALIAS, connections, models

from eduadapt.courses.models import Activity, Course, Group

Record = TypeVar("Record", bound=models.Model)


def duplicate(original: Record, **changes: Any) -> Record:
    """An unsaved copy with an id of its own."""
    fields = [each for each in original._meta.concrete_fields if not each.primary_key and each.name not in changes]
    return type(original)(**{each.attname: getattr(original, each.attname) for each in fields} | changes)


def duplicate_rows(model: type[models.Model], changed: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Copy inside the database, which for thousands of rows is many times quicker than loading and saving them.

    Each of `rows` has a value for every field in `changed`, and then the id of the original.
    """
    connection, meta = connections[DEFAULT_DB_ALIAS], model._meta
    quote = connection.ops.quote_name
    by_name = {each.name: each for each in meta.concrete_fields if each != meta.auto_field}
    given = [by_name.pop(name) for name in changed]
    new, kept = ([quote(str(each.column)) for each in fields] for fields in (given, by_name.values()))
    table, sources = quote(meta.db_table), ["%s"] * len(new) + kept
    statement = (
        f"INSERT INTO {table} ({', '.join(new + kept)})"
        f" SELECT {', '.join(sources)} FROM {table} WHERE {quote(str(meta.pk.column))} = %s"
    )
    prepare = [getattr(each, "target_field", each).get_db_prep_value for each in [*given, meta.pk]]
    values = [[each(value, connection, True) for each, value in zip(prepare, row, strict=True)] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)


@dataclass
class Copying:
    """One act of copying from a course to another, or to itself."""

    source: Course
    target: Course
    # The copies, by the id of the original.
    groups: dict[int | None, Group] = field(default_factory=dict)
    activities: dict[UUID, Activity] = field(default_factory=dict)
    # How much later dates fall. None drops them.
    shift: timedelta | None = None

    def activity(self, original: Activity) -> Activity:
        """Its copy, made at the first asking. The app of its kind adds the rest."""
        if original.pk not in self.activities:
            copy = duplicate(original, course=self.target)
            copy.link = original.link.replace(str(original.pk), str(copy.pk))
            # Within a course, a lineage names one activity.
            if self.target.activities.filter(lineage=original.lineage).exists():
                copy.lineage = copy.pk
            copy.save(force_insert=True)
            self.activities[original.pk] = copy
        return self.activities[original.pk]

    def moved(self, moment: datetime | None) -> datetime | None:
        """The same day of term and time on the clock, even if the clocks have changed in between."""
        if moment is None or self.shift is None:
            return None
        on_the_clock = moment.astimezone(ZoneInfo(self.source.time_zone)) + self.shift
        return on_the_clock.replace(tzinfo=ZoneInfo(self.target.time_zone))

    def moved_dates(self, original: models.Model) -> dict[str, Any]:
        """Each of its dates and times, moved, as changes for `duplicate`."""
        dates = [each.name for each in original._meta.concrete_fields if isinstance(each, models.DateTimeField)]
        return {name: self.moved(getattr(original, name)) for name in dates}
