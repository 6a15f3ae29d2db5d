"""A table's rows as JSON lines, in a form that both databases take as it stands.

They go by plain SQL, since saving a model would set its automatic dates again and send its signals.
"""

import json
import math
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import IO, Any
from uuid import UUID

from django.db import DataError, connection
from django.db.models import BinaryField, FloatField, Model


def columns_of(model: type[Model]) -> list[str]:
    return [str(field.column) for field in model._meta.local_concrete_fields]


def write_rows(model: type[Model], file: IO[bytes]) -> int:
    """Holds one row at a time, since a row may be a model of many megabytes. Returns their number."""
    query, count = f"SELECT {_quoted(*columns_of(model))} FROM {_quoted(model._meta.db_table)}", 0
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    with connection.cursor() as cursor, connection.wrap_database_errors:
        rows = cursor.execute(query) if connection.vendor == "sqlite" else cursor.stream(query)
        with closing(rows):
            for row in rows:
                file.write(f"{encode(row)}\n".encode())
                count += 1
    return count


def load_rows(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> int:
    """Returns their number."""
    target, rows = f"{_quoted(model._meta.db_table)} ({_quoted(*columns)})", _decoded(model, columns, lines)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            # Django's own `executemany` keeps every row that it has passed on.
            insert = f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})"
            return int(connection.connection.executemany(insert, rows).rowcount)
        with cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return int(cursor.rowcount)


def last_id(model: type[Model]) -> int | None:
    """Where the table's counter stands, if it has one and has used it."""
    if not (counted := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [_quoted(model._meta.db_table), counted.column])
        value: int | None = cursor.fetchone()[0]
    return value


def set_last_id(model: type[Model], value: int | None) -> None:
    if not (counted := model._meta.auto_field):
        return
    table = _quoted(model._meta.db_table)
    with connection.cursor() as cursor:
        # A row that was given its id by hand does not move PostgreSQL's counter.
        cursor.execute(f"SELECT max({_quoted(str(counted.column))}) FROM {table}")
        if not (value := max(value or 0, cursor.fetchone()[0] or 0)):
            return
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, value])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, counted.column, value])


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def _as_text(value: object) -> str:
    """As Django stores it in SQLite. PostgreSQL reads the same text, in the session's time zone, which is UTC."""
    match value:
        case UUID():
            return value.hex
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
        case date() | time() | Decimal():
            return str(value)
        case bytes():
            return b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def _decoded(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    fields = {field.column: field for field in model._meta.local_concrete_fields}
    binary = [place for place, column in enumerate(columns) if isinstance(fields[column], BinaryField)]
    floats = [place for place, column in enumerate(columns) if isinstance(fields[column], FloatField)]
    would_lose_nan = floats if connection.vendor == "sqlite" else []
    for line in lines:
        row = json.loads(line.decode())
        for place in binary:
            row[place] = None if row[place] is None else b64decode(row[place])
        for place in would_lose_nan:
            if row[place] is not None and math.isnan(row[place]):
                raise DataError(f"SQLite cannot hold the NaN in {columns[place]}.")
        yield row
