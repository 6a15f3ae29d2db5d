"""The backup file: a ZIP of a manifest, one file of JSON lines for each table, and the media."""

import json
import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation
from django.core.files.utils import validate_file_name
from django.core.management import CommandError

from eduadapt.storing import Storable

FORMAT = 1
MANIFEST, TABLES, MEDIA = "eduadapt.json", "tables/", "media/"
NEWER = "was made by a newer release of EduAdapt. Install that release, or a later one, to open it."


@dataclass(frozen=True)
class Table(Storable):
    name: str
    columns: list[str]
    rows: int
    last_id: int | None  # the highest ever given out, so that a deleted row's id is not used again


@dataclass(frozen=True)
class Manifest(Storable):
    format: int
    made_at: str
    migrations: list[list[str]]  # each is an app's label and a name
    tables: list[Table]
    files: int
    key_digest: str
    key: str | None

    @property
    def summary(self) -> str:
        return f"{sum(table.rows for table in self.tables):,} rows and {self.files:,} media files"


def rows_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl"


def media_names(archive: ZipFile) -> list[str]:
    return [name.removeprefix(MEDIA) for name in archive.namelist() if name.startswith(MEDIA)]


@contextmanager
def new_archive(path: Path) -> Iterator[ZipFile]:
    """Only its owner can read it, and it gets its name once it is whole and on the disk."""
    if path.exists() and not _is_backup(path):
        raise CommandError(f"{path} exists and is not a backup. Give the name of a new file.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                yield archive
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def checked_manifest(path: Path) -> Manifest:
    """Reads the whole file, and holds each part against its checksum."""
    try:
        with ZipFile(path) as archive:
            found = json.loads(archive.read(MANIFEST))
            if found["format"] > FORMAT:
                raise CommandError(f"{path} {NEWER}")
            manifest = Manifest.from_json(found)
            for table in manifest.tables:
                archive.getinfo(rows_member(table.name))
            files = [validate_file_name(name, allow_relative_path=True) for name in media_names(archive)]
            if len(files) != manifest.files or archive.testzip():
                raise BadZipFile
            return manifest
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, SuspiciousFileOperation, TypeError, ValueError):
        raise CommandError(f"{path} is damaged, or is not a file that `eduadapt backup` made.") from None


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (BadZipFile, IsADirectoryError):
        return False
