"""Which migrations a database or a backup has had, and the tables that follow from them."""

from collections.abc import Iterable

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model

from eduadapt.backups.archive import NEWER
from eduadapt.backups.databases import database_is_missing

Key = tuple[str, str]


class Schema:
    def __init__(self, applied: Iterable[Key], whose: str) -> None:
        """Refuses what has had a migration that this release does not know."""
        self.applied = set(applied)
        self._loader = MigrationLoader(None)
        squashes = {key: set(squash.replaces) for key, squash in self._loader.replacements.items()}
        if unknown := self.applied.difference(self._loader.disk_migrations, *squashes.values()):
            raise CommandError(f"{whose} {NEWER} This one lacks the migration {'.'.join(min(unknown))}.")
        # A squashed migration stands for its parts, unless only some of them have been applied.
        if any(set() < parts & self.applied < parts for parts in squashes.values()):
            self._loader = MigrationLoader(None, replace_migrations=False)
            self._reached = self.applied.difference(squashes)
        else:
            self._reached = self.applied.union(key for key, parts in squashes.items() if parts <= self.applied)
        self._reached.intersection_update(self._loader.graph.nodes)

    @classmethod
    def of_database(cls) -> "Schema":
        return cls([] if database_is_missing() else MigrationRecorder(connection).applied_migrations(), "The database")

    @property
    def is_current(self) -> bool:
        return self._reached == set(self._loader.graph.nodes)

    def tables(self) -> dict[str, type[Model]]:
        """By name, the model of each table as it was then."""
        state = self._loader.project_state(sorted(self._reached)) if self._reached else ProjectState()
        models: list[type[Model]] = [MigrationRecorder.Migration, *state.apps.get_models(include_auto_created=True)]
        return {model._meta.db_table: model for model in models if model._meta.can_migrate(connection)}
