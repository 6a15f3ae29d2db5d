import sqlite3
import subprocess
from contextlib import closing

from tests.processes import EDUADAPT, environment

REPLAY = """
from django.core.management import call_command
from django.core.management.commands import migrate
call_command(migrate.Command(), verbosity=0)
"""


def contents(home):
    """Each table's columns, keys and indexes in no order, its checks, and what a new database is filled with."""
    with closing(sqlite3.connect(home / "eduadapt.sqlite3")) as database:

        def rows(query, *values):
            return set(database.execute(query, values))

        def indexes(table):
            found = rows('SELECT name, "unique", partial FROM pragma_index_list(?)', table)
            columns = "SELECT group_concat(name) FROM pragma_index_info(?)"
            return {(*rows(columns, name), is_unique, is_partial) for name, is_unique, is_partial in found}

        return {
            table: (
                rows('SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)', table),
                rows('SELECT "table", "from", "to" FROM pragma_foreign_key_list(?)', table),
                indexes(table),
                definition.count(" CHECK "),
            )
            for table, definition in rows("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'trigger')")
        } | {
            "migrations": rows("SELECT app, name FROM django_migrations"),
            "permissions": rows("SELECT codename FROM auth_permission"),
        }


def test_a_new_database_is_what_replaying_every_migration_gives(migrated_home, tmp_path):
    subprocess.run([*EDUADAPT, "shell", "--no-imports", "-c", REPLAY], env=environment(tmp_path), check=True)

    assert contents(migrated_home) == contents(tmp_path)
