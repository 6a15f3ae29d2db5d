from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from assessment.services.media import store_media
from curricula.services.transcripts import forget_old_files


@pytest.fixture(autouse=True)
def object_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "tests.object_store.ObjectStore"}}
    yield
    assert not list(tmp_path.iterdir())


def test_part_of_a_recording_is_served_from_a_storage_without_paths(client, course, teacher):
    name = f"{'a' * 32}.mp3"
    store_media(course, {name: b"0123456789"})
    client.force_login(teacher)
    response = client.get(reverse("assessment:media", args=[name]), headers={"Range": "bytes=2-4"})
    assert response.getvalue() == b"234"


def test_old_uploads_are_deleted_from_a_storage_without_folders(db):
    default_storage.objects["transcripts/old"] = b"", timezone.now() - timedelta(days=365)
    default_storage.save("transcripts/new", ContentFile(b""))
    forget_old_files()
    assert list(default_storage.objects) == ["transcripts/new"]
