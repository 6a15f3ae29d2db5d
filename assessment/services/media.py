"""Store pictures and recordings."""

from collections.abc import Mapping

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from assessment.models import Media
from eduadapt.courses.models import Course


def store_media(course: Course, files: Mapping[str, bytes]) -> None:
    """`files` maps each `media_name` to its content. Storing a file twice changes nothing."""
    held = [Media(course=course, name=name, size=len(content)) for name, content in files.items()]
    for media in held:
        if not default_storage.exists(media.path):
            default_storage.save(media.path, ContentFile(files[media.name]))
    Media.objects.bulk_create(held, ignore_conflicts=True)
