"""Full-text search on the database's own engine: FTS5 in SQLite, and text search in PostgreSQL."""

import unicodedata

from django.db import connection
from django.db.models import QuerySet

from feedback.models import Document, Library

MOST_WORDS = 30

# The plus keeps SQLite from asking the index of words about each document in turn.
_SQLITE = """
    SELECT rowid FROM feedback_search WHERE feedback_search MATCH %s AND +rowid IN ({among})
    ORDER BY bm25(feedback_search, 8, 1) LIMIT %s
"""
_POSTGRESQL = """
    SELECT id FROM feedback_document, to_tsquery('english', %s) query WHERE search @@ query AND id IN ({among})
    ORDER BY ts_rank(search, query, 1) DESC, id LIMIT %s
"""


def search(library: Library, typed: str, *, among: QuerySet[Document] | None = None, limit: int = 200) -> list[int]:
    """The ids of the documents that hold every word, best match first."""
    # Only letters, their marks and digits reach the engine, so nothing typed is an operator.
    letters = (each if unicodedata.category(each)[0] in "LMN" else " " for each in typed[:1000])
    words = unicodedata.normalize("NFC", "".join(letters)).split()[:MOST_WORDS]
    if not words:
        return []
    # The index knows English endings. In other languages a word matches whatever starts with it.
    is_prefix = library.language != "en"
    if connection.vendor == "sqlite":
        statement = _SQLITE
        query = " AND ".join(f'"{word}"' + "*" * is_prefix for word in words)
    else:
        statement = _POSTGRESQL
        query = " & ".join(f"'{word}'" + ":*" * is_prefix for word in words)
    documents = (Document.objects.all() if among is None else among).filter(library=library)
    ids, values = documents.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(statement.format(among=ids), [query, *values, limit])
        return [row[0] for row in cursor.fetchall()]
