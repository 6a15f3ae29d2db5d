from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from eduadapt.backups.databases import explaining_failures
from eduadapt.backups.saving import back_up


class Command(BaseCommand):
    help = "Copy the database and the media into one file. The site may stay in use."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The file to write, such as monday.zip.")
        parser.add_argument("--without-key", action="store_true", help="Leave the site's secret key out of it.")

    def handle(self, *args: Any, file: Path, without_key: bool, **options: Any) -> None:
        with explaining_failures(f"Cannot back up to {file}"):
            manifest = back_up(file, with_key=not without_key)
        self.stdout.write(f"Backed up {manifest.summary} to {file}.")
        if manifest.key:
            self.stdout.write("It holds the site's secret key too, so keep it as safe as the site.")
        else:
            self.stdout.write("It does not hold the site's secret key. Keep a copy of that, since restoring needs it.")
