"""All that a site holds, read by each database's own driver. It shares no code with backups, and so can judge them."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

import psycopg
from psycopg.types.json import set_json_loads

# By primary key. JSON is wrapped in a list, so that its null differs from SQL's.
Rows = dict[Any, dict[str, Any]]
# Each database builds its own from the documents.
SEARCH_INDEX = "feedback_search"

_exact_json = partial(json.loads, parse_float=Decimal)
_SQLITE_TYPES: dict[str, Callable[[Any], Any]] = {
    "datetime": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
    "bool": bool,
    "date": date.fromisoformat,
    "char(32)": UUID,
    "json": lambda text: [_exact_json(text)],
}


@dataclass
class Contents:
    tables: dict[str, Rows]
    # By table, the last id that was given out.
    counters: dict[str, int]
    files: dict[str, bytes]

    def differences(self, other: "Contents") -> list[str]:
        """The names of the tables and files that are not equal."""
        pairs: list[tuple[dict[str, Any], dict[str, Any]]] = [(self.tables, other.tables), (self.files, other.files)]
        return sorted(name for one, two in pairs for name in one | two if one.get(name) != two.get(name))


def contents_of(env: dict[str, str]) -> Contents:
    home = Path(env["EDUADAPT_HOME"])
    media = home / "media"
    files = {str(path.relative_to(media)): path.read_bytes() for path in media.rglob("*") if path.is_file()}
    url = env.get("DATABASE_URL")
    return Contents(*(_postgresql(url) if url else _sqlite(home / "eduadapt.sqlite3")), files)


def _sqlite(path: Path) -> tuple[dict[str, Rows], dict[str, int]]:
    tables: dict[str, Rows] = {}
    with closing(sqlite3.connect(path)) as database:
        for table, definition in database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
            if table.startswith(("sqlite_", SEARCH_INDEX)):
                continue
            columns = database.execute("SELECT name, lower(type), pk FROM pragma_table_info(?)", [table]).fetchall()
            kinds = {name: "json" if f'JSON_VALID("{name}")' in definition else kind for name, kind, _ in columns}
            key = next(name for name, _, is_key in columns if is_key)
            tables[table] = {}
            for values in database.execute(f'SELECT * FROM "{table}"'):
                row = {
                    name: _SQLITE_TYPES[kind](value) if value is not None and kind in _SQLITE_TYPES else value
                    for (name, kind), value in zip(kinds.items(), values, strict=True)
                }
                tables[table][row[key]] = row
        return tables, dict(database.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"))


def _postgresql(url: str) -> tuple[dict[str, Rows], dict[str, int]]:
    tables: dict[str, Rows] = {}
    counters = {}
    with psycopg.connect(url) as database:
        set_json_loads(lambda text: [_exact_json(text)], database)
        keys = """
            SELECT relname, attname, pg_sequence_last_value(pg_get_serial_sequence(quote_ident(relname), attname))
            FROM pg_index JOIN pg_class ON oid = indrelid JOIN pg_attribute ON attrelid = oid AND attnum = indkey[0]
            WHERE indisprimary AND relnamespace = 'public'::regnamespace"""
        derived = "SELECT attname FROM pg_attribute WHERE attrelid = quote_ident(%s)::regclass AND attgenerated <> ''"
        for table, key, counter in database.execute(keys).fetchall():
            generated = {name for (name,) in database.execute(derived, [table])}
            found = database.cursor(row_factory=psycopg.rows.dict_row).execute(f'SELECT * FROM "{table}"')
            tables[table] = {row[key]: {name: row[name] for name in row.keys() - generated} for row in found}
            if counter:
                counters[table] = counter
    return tables, counters
