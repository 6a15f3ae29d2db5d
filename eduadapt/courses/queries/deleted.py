"""Deleted courses and activities, which can be restored for a time."""

import re
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from eduadapt.accounts.models import User
from eduadapt.courses.models import Course
from eduadapt.courses.queries.owners import owner_of

PURGE = "courses.purge"
KEPT_FOR = timedelta(days=30)
_AN_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def deleted_courses() -> QuerySet[Course]:
    return Course.with_deleted.exclude(deleted_at=None)


def restorable_by(user: User) -> QuerySet[Course]:
    """An activity of a course that is itself deleted waits until that course is back."""
    recent = Course.with_deleted.filter(deleted_at__gt=timezone.now() - KEPT_FOR, taken_from__deleted_at=None)
    if user.is_superuser:
        return recent
    return recent.filter(Q(former_teachers=user) | Q(taken_from__teachers=user)).distinct()


def is_about_deleted(subject: str) -> bool:
    """Whether a job's subject holds the id of a deleted course, or of anything in one."""
    ids = [UUID(each) for each in _AN_ID.findall(subject)]
    course = owner_of(Course, ids) if ids and deleted_courses().exists() else None
    return course is not None and course.deleted_at is not None
