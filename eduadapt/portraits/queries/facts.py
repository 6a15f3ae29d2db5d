"""What was known of a course's students at a moment, read afresh from every app's records. Pages do not wait for it."""

from collections.abc import Collection, Iterator
from datetime import datetime
from uuid import UUID

from django.utils.module_loading import import_string

from eduadapt import registry
from eduadapt.courses.models import Course, Enrolment
from eduadapt.portraits.combining import table_of
from eduadapt.portraits.facts import Facts, FactTable


def facts_at(course: Course, moment: datetime, *, leave_out: Collection[str | UUID] = ()) -> FactTable:
    """A row for each enrolled student. The origins in `leave_out` add to no measure, not even to a mean or a count."""
    left_out = set(map(str, leave_out))
    kept = (facts for facts in all_facts(course, moment) if facts.origin not in left_out)
    return table_of(enrolled_learners(course), kept, moment)


def all_facts(course: Course, moment: datetime) -> Iterator[Facts]:
    for source in registry.fact_sources:
        yield from import_string(source)(course, moment)


def enrolled_learners(course: Course) -> list[UUID]:
    enrolled = course.enrolments.filter(status=Enrolment.Status.ACTIVE)
    return list(enrolled.order_by("learner").values_list("learner", flat=True))
