"""Give work out, take it back, and excuse students from it."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from eduadapt import registry
from eduadapt.courses.models import Activity, Assignment, Enrolment, Result
from eduadapt.courses.queries.work import work_of


@transaction.atomic
def assign(activity: Activity, assignments: Sequence[Assignment]) -> None:
    """Replace its assignments with these unsaved ones. With none it is a draft again, and keeps its results."""
    obstacle = Activity.objects.select_for_update().get(pk=activity.pk).obstacle
    if obstacle and assignments:
        raise ValidationError(obstacle)
    activity.assignments.all().delete()
    for assignment in assignments:
        assignment.activity = activity
    Assignment.objects.bulk_create(assignments)
    registry.announce_facts(activity.course_id)


@transaction.atomic
def set_excused(enrolment: Enrolment, activity: Activity, *, excused: bool) -> None:
    """Asking twice changes nothing. Finished work cannot be excused, because that would hide its result."""
    work = next((each for each in work_of([enrolment], with_drafts=True) if each.activity == activity), None)
    if work is None or work.is_finished:
        raise ValidationError(_("Only work that the student still has to do can be excused."))
    if excused != (work.state == Result.Status.EXCUSED):
        status = Result.Status.EXCUSED if excused else Result.Status.REOPENED
        Result.objects.create(learner=enrolment.learner, activity=activity, status=status)
