"""What each database needs beyond its settings."""

import json
from typing import Any

from django.db.backends.signals import connection_created
from django.db.models.lookups import In

# Most builds of SQLite take 32,766 values in a statement, which may hold several lists.
LONG_LIST = 2_000


def install() -> None:
    connection_created.connect(_keep_alive)
    In.as_sqlite = _in_list_of_any_length  # type: ignore[attr-defined]


def _keep_alive(connection: Any, **signal: Any) -> None:
    """PostgreSQL would keep the locks of a machine that lost its power for two hours.

    Poolers refuse these among the options of a connection, so they are set after it is made.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute(
            "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
        )


def _in_list_of_any_length(lookup: Any, compiler: Any, connection: Any) -> tuple[str, Any]:
    """Django splits bulk writes to fit SQLite, but not `__in`. A long list goes as one JSON array."""
    sql, values = lookup.as_sql(compiler, connection)
    if len(values) > LONG_LIST and set(map(type, values)) <= {int, str}:
        places = f" IN ({', '.join(['%s'] * len(values))})"
        if sql.endswith(places):
            return f"{sql.removesuffix(places)} IN (SELECT value FROM json_each(%s))", [json.dumps(values)]
    return sql, values
