"""Delete a course or an activity so that it can be restored. Only who may reach its rows changes; they all stay."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Activity, Course, Enrolment
from eduadapt.courses.queries.deleted import deleted_courses
from eduadapt.jobs.services import release_held_jobs

Status = Enrolment.Status


@transaction.atomic
def delete_course(actor: User, course: Course) -> None:
    """Asking twice changes nothing."""
    now = timezone.now()
    if not Course.objects.filter(pk=course.pk).update(deleted_at=now):
        return
    course.deleted_at = now
    course.former_teachers.set(course.teachers.all())
    course.teachers.clear()
    course.enrolments.filter(status=Status.ACTIVE).update(status=Status.SHELVED)
    _announce(actor, audit.Action.DELETED, course, course.activities.all())


@transaction.atomic
def delete_activity(actor: User, activity: Activity) -> Course:
    """Return the deleted course in which it now waits. Raises `ValidationError` if something needs it."""
    course = _locked(activity.course)
    moving = Activity.objects.filter(pk=activity.pk)
    if made := deleted_courses().filter(taken_from=course, activities=activity).first():
        return made
    for guard in registry.deletion_guards:
        guard(activity)
    holder = Course.with_deleted.create(
        title=course.title, time_zone=course.time_zone, taken_from=course, deleted_at=timezone.now()
    )
    moving.update(course=holder)
    _announce(actor, audit.Action.DELETED, course, moving, activity.title)
    return holder


@transaction.atomic
def restore(actor: User, deleted: Course) -> Course | Activity:
    """Bring back the course, or the activity that it holds, and return that. Asking twice changes nothing."""
    course, activity = _locked(deleted.taken_from or deleted), deleted.activities.first()
    if deleted.taken_from and activity:
        moving = Activity.objects.filter(pk=activity.pk)
        moving.update(course=course)
        deleted.delete()
        _announce(actor, audit.Action.RESTORED, course, moving, activity.title)
        release_held_jobs()
        return activity
    if course.deleted_at:
        course.deleted_at = None
        course.save(update_fields=["deleted_at"])
        course.teachers.set(course.former_teachers.all())
        course.former_teachers.clear()
        course.enrolments.filter(status=Status.SHELVED).update(status=Status.ACTIVE)
        _announce(actor, audit.Action.RESTORED, course, course.activities.all())
        release_held_jobs()
    return course


@contextmanager
def with_deleted_activities(course: Course) -> Iterator[None]:
    """Put them back inside one transaction, for a change that must reach them too or that they may forbid."""
    with transaction.atomic():
        away = dict(Activity.objects.filter(course__taken_from=_locked(course)).values_list("pk", "course"))
        Activity.objects.filter(pk__in=away).update(course=course)
        yield
        for activity_id, holder_id in away.items():
            Activity.objects.filter(pk=activity_id).update(course=holder_id)


def _locked(course: Course) -> Course:
    return Course.with_deleted.select_for_update(no_key=True).get(pk=course.pk)


def _announce(
    actor: User, action: audit.Action, course: Course, activities: QuerySet[Activity], title: str = ""
) -> None:
    audit.record(actor, action, [None], title or "The whole course", course=course)
    for listener in registry.deletion_listeners:
        listener(course, activities)
    if course.deleted_at is None:
        registry.announce_facts(course.pk)
