from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connection

from eduadapt.home import make_home


class Command(migrate.Command):
    """Also makes the data folder, and a database file that other users of the computer cannot read."""

    def execute(self, *args: Any, **options: Any) -> Any:
        # The system checks already open the database.
        database = Path(connection.settings_dict["NAME"])
        if database.parent == settings.EDUADAPT_HOME and not database.exists():
            make_home(settings.EDUADAPT_HOME)
            database.touch(mode=0o600)
        return super().execute(*args, **options)
