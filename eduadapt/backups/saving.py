"""Take a backup while the site is in use."""

import json
import logging
from io import BufferedWriter
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db.models import Model
from django.utils import timezone

from eduadapt.backups import keys, media, rows
from eduadapt.backups.archive import FORMAT, MANIFEST, Manifest, Table, new_archive, rows_member
from eduadapt.backups.databases import snapshot
from eduadapt.backups.schema import Schema

logger = logging.getLogger(__name__)

TRIES = 3


class FileDeletedError(Exception):
    """A row of the snapshot may name it."""


def back_up(path: Path, *, with_key: bool = True) -> Manifest:
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise CommandError("A backup cannot go in the media folder, which it copies.")
    schema = Schema.of_database()
    if not schema.applied:
        raise CommandError("There is no site here to back up. Check EDUADAPT_HOME and DATABASE_URL.")
    tables, tries_left = schema.tables(), TRIES
    while True:
        tries_left -= 1
        try:
            with new_archive(path) as archive:
                return _write(archive, schema, tables, with_key=with_key, must_finish=not tries_left)
        except FileDeletedError:
            continue


def _write(
    archive: ZipFile, schema: Schema, tables: dict[str, type[Model]], *, with_key: bool, must_finish: bool
) -> Manifest:
    # A file is stored before its row and deleted after it, so listings from both sides of the snapshot cover its rows.
    names = set(media.stored_names())
    with snapshot():
        made_at = timezone.now()
        if Schema.of_database().applied != schema.applied:
            raise CommandError("The database is being upgraded. Try again.")
        names.update(media.stored_names())
        if missed := media.write_media(archive, names):
            if not must_finish:
                raise FileDeletedError
            logger.warning("These files were deleted during the backup, and are not in it: %s", ", ".join(missed))
        written = [_write_table(archive, model) for model in tables.values()]
    key = str(settings.SECRET_KEY)
    manifest = Manifest(
        format=FORMAT,
        made_at=made_at.isoformat(timespec="seconds"),
        migrations=sorted(map(list, schema.applied)),
        tables=written,
        files=len(names) - len(missed),
        key_digest=keys.digest_of(key),
        key=key if with_key and not keys.given_key() else None,
    )
    archive.writestr(MANIFEST, json.dumps(manifest.to_json()))
    return manifest


def _write_table(archive: ZipFile, model: type[Model]) -> Table:
    name = model._meta.db_table
    with BufferedWriter(archive.open(rows_member(name), "w", force_zip64=True), 2**16) as member:
        return Table(name, rows.columns_of(model), rows.write_rows(model, member), rows.last_id(model))
