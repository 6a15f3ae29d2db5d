"""The database keeps the index of words up to date by itself, however a document is written or deleted."""

from django.db import connections, transaction

COMPACT_INDEX = "feedback.compact_index"

_ADD = "INSERT INTO feedback_search (rowid, title, text) VALUES (new.id, new.title, new.text);"
_DROP = (
    "INSERT INTO feedback_search (feedback_search, rowid, title, text) VALUES ('delete', old.id, old.title, old.text);"
)
_SQLITE = [
    """CREATE VIRTUAL TABLE IF NOT EXISTS feedback_search USING fts5(
        title, text, content=feedback_document, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2')""",
    f"CREATE TRIGGER feedback_search_add AFTER INSERT ON feedback_document BEGIN {_ADD} END",
    f"CREATE TRIGGER feedback_search_drop AFTER DELETE ON feedback_document BEGIN {_DROP} END",
    f"CREATE TRIGGER feedback_search_edit AFTER UPDATE OF title, text ON feedback_document BEGIN {_DROP} {_ADD} END",
    "INSERT INTO feedback_search (feedback_search) VALUES ('rebuild')",
]
# A tsvector holds at most a megabyte. With punctuation left in, "DNA/RNA" would be one word, and "-19" a number.
_POSTGRESQL = [
    """ALTER TABLE feedback_document ADD COLUMN IF NOT EXISTS search tsvector GENERATED ALWAYS AS (
        setweight(to_tsvector('english', regexp_replace(title, '[[:punct:]]', ' ', 'g')), 'A')
        || to_tsvector('english', regexp_replace(left(text, 200000), '[[:punct:]]', ' ', 'g'))) STORED""",
    "CREATE INDEX feedback_search_add ON feedback_document USING gin (search)",
]
_IS_THERE = {
    "sqlite": "SELECT 1 FROM sqlite_master WHERE name = 'feedback_search_add'",
    "postgresql": "SELECT 1 WHERE to_regclass('feedback_search_add') IS NOT NULL",
}


def make_search_index(using: str, **signal: object) -> None:
    """Runs after every `migrate`: the demo has no migrations, and SQLite loses its triggers when a table is altered."""
    connection = connections[using]
    if "feedback_document" not in connection.introspection.table_names():
        return
    with transaction.atomic(using), connection.cursor() as cursor:
        cursor.execute(_IS_THERE[connection.vendor])
        if cursor.fetchone() is None:
            for statement in _SQLITE if connection.vendor == "sqlite" else _POSTGRESQL:
                cursor.execute(statement)
