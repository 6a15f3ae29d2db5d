from typing import Any

from django.apps import apps
from django.core.management.commands import migrate
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from eduadapt.backups.databases import make_database_file


class Command(migrate.Command):
    """Also makes the data folder and a private database file, and sets up an empty database in one step."""

    def execute(self, *args: Any, **options: Any) -> Any:
        # The system checks already open the database.
        make_database_file()
        return super().execute(*args, **options)

    def handle(self, *args: Any, **options: Any) -> None:
        is_plain = not any(options[name] for name in ("app_label", "plan", "check_unapplied", "fake", "prune"))
        if is_plain and not connection.introspection.table_names():
            _make_tables()
            emit_post_migrate_signal(options["verbosity"], options["interactive"], connection.alias)
            if options["verbosity"]:
                self.stdout.write("The database was empty, and is now set up.")
        else:
            super().handle(*args, **options)


def _make_tables() -> None:
    """Straight from the models, in one transaction. Replaying the migrations gives the same, many times slower."""
    history = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(history)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        history.objects.bulk_create(history(app=app, name=name) for app, name in MigrationLoader(None).disk_migrations)
