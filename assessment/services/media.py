"""Store pictures and recordings."""

from collections.abc import Iterable, Mapping

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from assessment.drafts import Draft, SharedText
from assessment.media_names import REFERENCE
from assessment.models import Media
from eduadapt.courses.models import Course


def store_media(course: Course, files: Mapping[str, bytes]) -> None:
    """`files` maps each `media_name` to its content. Storing a file twice changes nothing."""
    held = [Media(course=course, name=name, size=len(content)) for name, content in files.items()]
    for media in held:
        if not default_storage.exists(media.path):
            default_storage.save(media.path, ContentFile(files[media.name]))
    Media.objects.bulk_create(held, ignore_conflicts=True)


def share_media(course: Course, written: Iterable[Draft | SharedText], teacher_id: int | None) -> None:
    """Let the course hold the files that these texts show and that another course of the teacher's holds."""
    if names := {name for each in written for name in REFERENCE.findall(repr(each))}:
        sizes = dict(
            Media.objects.filter(name__in=names, course__teachers=teacher_id or -1).values_list("name", "size")
        )
        shared = [Media(course=course, name=name, size=size) for name, size in sizes.items()]
        Media.objects.bulk_create(shared, ignore_conflicts=True)
