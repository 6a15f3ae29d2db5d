"""Transactions and locks, which differ between SQLite and PostgreSQL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import DatabaseError, OperationalError, connection, transaction

from eduadapt.home import make_home

RUNNING = "A site, a worker or another program is using this data. Stop it, and try again."
# Any number would do that no other lock of the site has.
SCHEMA_LOCK = 0xEDADA97
_NO_TIME_LIMITS = "; ".join(
    f"SET LOCAL {name}_timeout = 0" for name in ("statement", "lock", "idle_in_transaction_session")
)


def database_is_missing() -> bool:
    """Asking SQLite would make the file, for anyone to read."""
    return connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()


def make_database_file() -> None:
    if database_is_missing():
        make_home(settings.EDUADAPT_HOME)
        Path(connection.settings_dict["NAME"]).touch(mode=0o600)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the database as the first one did, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # `atomic` would take the one lock for writing.
            cursor.execute("BEGIN DEFERRED")
        else:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute(f"{_NO_TIME_LIMITS}; SET LOCAL extra_float_digits = 3")
    try:
        yield
    finally:
        connection.close()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """One transaction in which tables may be made, dropped and migrated. Machines that start together take turns."""
    make_database_file()
    # SQLite alters tables only with its foreign keys off, and cannot switch them inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                # PostgreSQL will not alter a table whose checks are still waiting.
                cursor.execute(f"{_NO_TIME_LIMITS}; SET CONSTRAINTS ALL IMMEDIATE")
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [SCHEMA_LOCK])
        yield


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)


def drop_tables() -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        # In order of name, a search index goes first and takes its own tables with it.
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


@contextmanager
def holding_home(*, alone: bool) -> Iterator[None]:
    """Sites share the data folder, and a restore needs it alone. An idle site may have no connection to tell it by."""
    with explaining_failures("Cannot write to the data folder. Check EDUADAPT_HOME"):
        make_home(settings.EDUADAPT_HOME)
        descriptor = os.open(settings.EDUADAPT_HOME / "in-use", os.O_RDWR | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "r+") as file:
        # Some network disks have no locks.
        with suppress(OSError):
            if not locks.lock(file, (locks.LOCK_EX if alone else locks.LOCK_SH) | locks.LOCK_NB):
                raise CommandError(RUNNING if alone else "A backup is being restored. Wait until it ends.")
        yield


@contextmanager
def sole_connection() -> Iterator[None]:
    """Refuses if anyone else has the database open."""
    make_database_file()
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                # With a write-ahead log, each open connection holds a shared lock. This one lasts until we close.
                cursor.execute("PRAGMA busy_timeout = 1000")
                cursor.execute("PRAGMA locking_mode = EXCLUSIVE")
                try:
                    cursor.execute("BEGIN EXCLUSIVE")
                except OperationalError as error:
                    if "locked" in str(error):
                        raise CommandError(RUNNING) from None
                    raise
                cursor.execute("COMMIT")
            else:
                # The server's own processes, such as autovacuum, have no user.
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity"
                    " WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL"
                )
                if cursor.fetchone():
                    raise CommandError(RUNNING)
        yield
    finally:
        connection.close()


@contextmanager
def explaining_failures(what: str) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise CommandError(f"{what}: {error}\nCheck EDUADAPT_HOME and DATABASE_URL.") from error
    except OSError as error:
        raise CommandError(f"{what}: {error}") from error
