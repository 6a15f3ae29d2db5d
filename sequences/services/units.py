"""Write a study's units, and keep their pictures and attachments."""

import hashlib
from collections.abc import Collection, Mapping

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from assessment.media_names import REFERENCE
from sequences.models import Unit, UnitFile


@transaction.atomic
def save_unit(unit: Unit, *, pictures: Mapping[str, bytes], attachments: Mapping[str, bytes]) -> None:
    """`pictures` go by their `media_name`, `attachments` by their file name."""
    unit.save(update_fields=["title", "text"])
    for name, content in pictures.items():
        _store(UnitFile(unit=unit, name=name), content)
    for filename, content in attachments.items():
        unit.files.filter(filename=filename).delete()
        _store(UnitFile(unit=unit, name=hashlib.sha256(content).hexdigest()[:32], filename=filename), content)
    # Text that was pasted from another of the course's units brings its pictures along.
    mentioned = UnitFile.objects.filter(
        name__in=REFERENCE.findall(unit.text), unit__study__activity__course=unit.study.activity.course_id
    )
    for name in set(mentioned.values_list("name", flat=True)):
        unit.files.get_or_create(name=name)


def _store(file: UnitFile, content: bytes) -> None:
    if not default_storage.exists(file.path):
        default_storage.save(file.path, ContentFile(content))
    UnitFile.objects.update_or_create(unit=file.unit, name=file.name, defaults={"filename": file.filename})


def remove_attachments(unit: Unit, names: Collection[str]) -> None:
    unit.files.filter(name__in=names).delete()
