"""Hold an upload while its preview is read."""

from datetime import timedelta

from django.utils import timezone

from eduadapt.courses.models import Course, StagedFile
from eduadapt.courses.queries.access import Visitor

KEPT_FOR = timedelta(days=1)


def stage_file(user: Visitor, course: Course, *, name: str, content: bytes) -> StagedFile:
    forget_old_files()
    return StagedFile.objects.create(course=course, user_id=user.pk, name=name, content=content)  # type: ignore[misc]


def forget_old_files() -> None:
    StagedFile.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
