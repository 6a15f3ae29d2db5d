"""The stored portraits, which pages read."""

from datetime import datetime

from eduadapt.courses.models import Course, Enrolment
from eduadapt.portraits.facts import Column, FactTable, Measure
from eduadapt.portraits.models import ClassPortrait


def stored_columns(course: Course, moment: datetime | None) -> list[Column] | None:
    """As of an earlier moment or, with none, of the last refresh. None until the worker has stored them."""
    if moment is None:
        table = stored_table(course)
        return table.columns if table else None
    if (past := course.past_portraits.filter(moment=moment).last()) is None:
        return None
    return [Column(**each | {"measure": Measure.from_json(each["measure"])}) for each in past.columns]


def stored_table(course: Course) -> FactTable | None:
    """The students who are still enrolled, as of the last refresh. None until the first has finished."""
    stored = ClassPortrait.objects.filter(course=course, is_for_students=False).defer("figures").first()
    if stored is None:
        return None
    enrolled = course.enrolments.filter(status=Enrolment.Status.ACTIVE).values("learner")
    portraits = stored.portraits.filter(learner__in=enrolled).order_by("learner")
    rows = list(portraits.values_list("learner", "cells", "out_of", "estimated"))
    if not rows:
        was_replaced = not ClassPortrait.objects.filter(pk=stored.pk).exists()
        return stored_table(course) if was_replaced else FactTable([], [], stored.moment)
    learners, cells, out_of, estimates = zip(*rows, strict=True)
    estimated = {at: [False] * len(rows) for at in set().union(*estimates)}
    for place, theirs in enumerate(estimates):
        for at in theirs:
            estimated[at][place] = True
    by_measure = zip(stored.measures, zip(*cells, strict=True), zip(*out_of, strict=True), strict=True)
    columns = [
        Column(measure, list(values), list(on_offer) if any(on_offer) else None, estimated.get(at))
        for at, (measure, values, on_offer) in enumerate(by_measure)
    ]
    return FactTable(list(learners), columns, stored.moment)
