"""How the sending of grades stands, for teachers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from eduadapt.courses.models import Assignment, Course
from eduadapt.lti.models import Column, CourseLink, Grade
from eduadapt.registry import Notice


@dataclass
class Standing:
    column: Column
    is_draft: bool
    sent: int = 0
    estimates_held: int = 0
    # The students' names, by the platform's reason.
    refusals: dict[str, list[str]] = field(default_factory=dict)


def columns_in_use() -> QuerySet[Column]:
    """A deleted activity has left its course."""
    return Column.objects.filter(activity__course=F("link__course"))


def standings_in(link: CourseLink) -> list[Standing]:
    assigned = Exists(Assignment.objects.filter(activity=OuterRef("activity")))
    columns = columns_in_use().filter(link=link).select_related("activity").order_by("-activity__created_at", "pk")
    standings = {each.pk: Standing(each, not each.is_assigned) for each in columns.annotate(is_assigned=assigned)}
    grades = Grade.objects.filter(column__in=standings)
    counts = grades.values_list("column").annotate(
        sent=Count("pk", filter=Q(state=Grade.State.SENT, tells=Grade.Tells.MARK)),
        held=Count("pk", filter=Q(tells=Grade.Tells.ESTIMATE_HELD)),
    )
    for column, sent, held in counts:
        standings[column].sent, standings[column].estimates_held = sent, held
    refused = grades.filter(state=Grade.State.REFUSED).exclude(column__sends=Column.Sends.NOTHING)
    for column, problem, name in refused.order_by("learner__name").values_list("column", "problem", "learner__name"):
        standings[column].refusals.setdefault(problem, []).append(name)
    return list(standings.values())


def failure_notices(courses: Sequence[Course]) -> Iterator[Notice]:
    refusals = Grade.objects.filter(column=OuterRef("pk"), state=Grade.State.REFUSED)
    failing = columns_in_use().filter(Exists(refusals) | ~Q(problem=""), link=OuterRef("pk"))
    troubled = CourseLink.objects.annotate(has_failing=Exists(failing.exclude(sends=Column.Sends.NOTHING)))
    found = troubled.filter(Q(has_failing=True) | ~Q(roster_problem=""), course__in=courses)
    for course, has_failing, name in found.values_list(
        "course", "has_failing", "context__deployment__registration__name"
    ):
        text = _("Some grades have not reached %(name)s") if has_failing else _("%(name)s's roster could not be read")
        yield Notice(course, text % {"name": name}, reverse("lti:course", args=[course]))
