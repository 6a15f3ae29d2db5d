"""The default storage for media."""

import os
import sys
from pathlib import Path, PurePosixPath
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class WholeFileStorage(FileSystemStorage):
    """A file gets its name only once all of it is on the disk.

    Django's own leaves the first part behind when the disk fills or the process dies. Pictures are named by their
    content, so the next upload of that picture would take the part for the whole.
    """

    def _save(self, name: str, content: File) -> str:
        draft_name = str(PurePosixPath(name).with_name(f".{uuid4().hex}.part"))
        draft = Path(self.path(draft_name))
        try:
            super()._save(draft_name, content)  # type: ignore[misc]
            _flush(draft, os.O_RDWR)
            draft.replace(self.path(name))
        finally:
            draft.unlink(missing_ok=True)
        # The database is about to say that the file exists, so its name too must outlast a power cut.
        if sys.platform != "win32":
            _flush(draft.parent, os.O_RDONLY)
        return name


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
