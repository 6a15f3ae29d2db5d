"""Make a course, and change who teaches it."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit
from eduadapt.courses.models import Course, Group
from eduadapt.courses.services.naming import named


@transaction.atomic
def create_course(teacher: User, course: Course, group_names: list[str]) -> Course:
    course.save()
    add_teacher(teacher, course, teacher)
    named(Group, course, group_names)
    return course


@transaction.atomic
def add_teacher(actor: User, course: Course, teacher: User) -> None:
    course.teachers.add(teacher)
    audit.record(actor, audit.Action.TEACHER_ADDED, [teacher], course=course)


@transaction.atomic
def remove_teacher(actor: User, course: Course, teacher: User) -> None:
    # Locked, so that two teachers cannot remove each other at once.
    course = Course.objects.select_for_update().get(pk=course.pk)
    if not course.teachers.exclude(pk=teacher.pk).filter(is_active=True).exists():
        raise ValidationError(_("A course needs a teacher. Add another one first."))
    course.teachers.remove(teacher)
    audit.record(actor, audit.Action.TEACHER_REMOVED, [teacher], course=course)
