"""Take a study to the next class."""

from collections.abc import Iterable

from django.db import transaction

from eduadapt.courses.models import Assignment, Course, Group
from sequences.models import Study
from sequences.services.allocating import lock
from sequences.services.copying import copy_study
from sequences.services.steps import advance


@transaction.atomic
def start_groups(study: Study, groups: Iterable[Group]) -> None:
    lock(study)
    for group in groups:
        Assignment.objects.get_or_create(activity=study.activity, group=group)
    advance(study)


@transaction.atomic
def start_in_course(study: Study, course: Course) -> Study:
    """A draft copy. Asking twice makes one."""
    lock(study)
    return Study.objects.filter(series=study.series, activity__course=course).first() or copy_study(study, course)
