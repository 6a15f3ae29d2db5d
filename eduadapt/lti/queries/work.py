"""The work that a teacher may add to a platform's course."""

from dataclasses import dataclass

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Course


@dataclass(frozen=True)
class Offer:
    activity: Activity
    kind: registry.ActivityKind
    is_draft: bool


def work_to_offer(course: Course) -> list[Offer]:
    assigned = set(Assignment.objects.filter(activity__course=course).values_list("activity", flat=True).distinct())
    newest_first = course.activities.order_by("-created_at")
    return [Offer(each, registry.activity_kinds[each.kind], each.pk not in assigned) for each in newest_first]
