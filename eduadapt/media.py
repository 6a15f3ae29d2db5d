"""Files in Django's default storage, which may be a folder or a store that has neither paths nor folders."""

import os
from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import uuid4

from django.core.files.storage import FileSystemStorage, default_storage


class FolderStorage(FileSystemStorage):
    """A file appears whole, and on the disk, or not at all. Django writes in place, so a crash leaves half of one."""

    def _save(self, name: str, content: Any) -> str:
        draft = f"{name}.{uuid4().hex}.part"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            with open(self.path(draft), "r+b") as file:
                os.fsync(file.fileno())
            os.replace(self.path(draft), self.path(name))
        finally:
            self.delete(draft)
        return name


def delete_older_files(folder: str, moment: datetime) -> None:
    # `exists` is no way to ask after a folder: object stores have none, and say no.
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            if default_storage.get_modified_time(f"{folder}/{name}") < moment:
                default_storage.delete(f"{folder}/{name}")
