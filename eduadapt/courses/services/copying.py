"""Copy a course for a new term."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from eduadapt import registry
from eduadapt.accounts.models import User
from eduadapt.courses.copies import Copying, duplicate
from eduadapt.courses.models import Activity, Assignment, Course, Topic
from eduadapt.courses.services.courses import add_teacher, create_course


@transaction.atomic
def copy_course(
    teacher: User,
    source: Course,
    target: Course,
    *,
    with_groups: bool = True,
    with_teachers: bool = True,
    assigned: bool = False,
) -> Course:
    """Save `target`, which has the new title and dates, with the content of `source` and none of its students.

    Asking twice with a target of the same id makes one copy.
    """
    Course.objects.select_for_update(no_key=True).get(pk=source.pk)
    if made := Course.objects.filter(pk=target.pk).first():
        return made
    target.copied_from, target.time_zone = source, source.time_zone
    create_course(teacher, target, [])
    for colleague in source.teachers.filter(is_active=True).exclude(pk=teacher.pk) if with_teachers else []:
        add_teacher(teacher, target, colleague)
    copying = Copying(source, target)
    if source.starts_on and target.starts_on:
        copying.shift = target.starts_on - source.starts_on
    for group in source.groups.all() if with_groups else []:
        copying.groups[group.pk] = duplicate(group, course=target)
        copying.groups[group.pk].save()
    Topic.objects.bulk_create(duplicate(topic, course=target) for topic in source.topics.all())
    for copier in registry.course_copiers:
        copier(copying)
    _keep_order(copying)
    if assigned:
        _assign(copying)
    return target


def _keep_order(copying: Copying) -> None:
    """Activities are listed by age, and the apps have copied them kind by kind."""
    now, originals = timezone.now(), copying.source.activities.filter(pk__in=copying.activities)
    for place, original in enumerate(originals.order_by("-created_at").values_list("pk", flat=True)):
        copying.activities[original].created_at = now - timedelta(microseconds=place)
    Activity.objects.bulk_update(copying.activities.values(), ["created_at"])


def _assign(copying: Copying) -> None:
    """Work that was given only to single students, or to groups that stay behind, remains a draft."""
    Assignment.objects.bulk_create(
        duplicate(
            each,
            activity=copying.activities[each.activity_id],
            group=copying.groups.get(each.group_id),
            **copying.moved_dates(each),
        )
        for each in Assignment.objects.filter(activity__in=copying.activities, learner=None).order_by("pk")
        if each.group_id is None or each.group_id in copying.groups
        if not copying.activities[each.activity_id].obstacle
    )
