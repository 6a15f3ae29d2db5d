"""A course's students, as other apps need them."""

from uuid import UUID

from eduadapt.accounts.models import ExternalId
from eduadapt.courses.models import Course


def student_numbers(course: Course) -> dict[UUID, str]:
    return dict(ExternalId.objects.filter(source=course.roster_source).values_list("learner_id", "value"))
