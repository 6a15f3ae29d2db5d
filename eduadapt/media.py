"""Files in Django's default storage, which may be a folder or a store that has neither paths nor folders."""

from contextlib import suppress
from datetime import datetime

from django.core.files.storage import default_storage


def delete_older_files(folder: str, moment: datetime) -> None:
    # `exists` is no way to ask after a folder: object stores have none, and say no.
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            if default_storage.get_modified_time(f"{folder}/{name}") < moment:
                default_storage.delete(f"{folder}/{name}")
