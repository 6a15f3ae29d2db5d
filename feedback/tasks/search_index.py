"""Clear the words of deleted documents out of the search index."""

from django.db import connection

from eduadapt.jobs.running import Run


def compact_index(run: Run) -> None:
    """SQLite keeps them until it merges the parts of its index. PostgreSQL's vacuum drops them by itself."""
    if connection.vendor == "sqlite":
        with run.publishing(), connection.cursor() as cursor:
            cursor.execute("INSERT INTO feedback_search (feedback_search) VALUES ('optimize')")
