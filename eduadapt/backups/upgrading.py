"""What happens to the database before a site starts on it."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from eduadapt.backups.databases import all_or_nothing, explaining_failures, migrate
from eduadapt.backups.saving import back_up
from eduadapt.backups.schema import Schema

KEPT = 3


def bring_up_to_date(say: Callable[[str], None]) -> None:
    with explaining_failures("Cannot open the database"):
        schema = Schema.of_database()
    if schema.is_current:
        return
    if schema.applied and connection.vendor == "sqlite":
        with explaining_failures("Cannot back up the database, so it was not upgraded"):
            say(f"Backed up before upgrading: {_back_up_first()}")
    with explaining_failures("Cannot bring the database up to date, so it is unchanged"), all_or_nothing():
        migrate()


def _back_up_first() -> Path:
    folder: Path = settings.EDUADAPT_HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    back_up(path)
    for old in sorted(set(folder.glob("before-upgrade-*.zip")) - {path}, reverse=True)[KEPT - 1 :]:
        old.unlink()
    return path
