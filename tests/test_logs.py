import logging
from io import StringIO

import psycopg
import pytest
from django.db import DatabaseError, connection, transaction
from django.test import Client
from django.urls import reverse

from eduadapt.logs import PrivateFormatter, describe

# In two parts, since a traceback shows the lines of source that it passes through.
SECRET = "".join(["tell", "nobody"])


@pytest.fixture
def log():
    """What the site's own handler would write."""
    (ours,) = [each for each in logging.root.handlers if isinstance(each.formatter, PrivateFormatter)]
    written = StringIO()
    before = ours.setStream(written)
    yield written
    ours.setStream(before)


def test_a_page_that_fails_is_logged_by_its_route_without_its_code_or_the_errors_words(db, log, monkeypatch):
    monkeypatch.setattr("eduadapt.accounts.services.throttle._recent", lambda **_: int(SECRET))
    response = Client(raise_request_exception=False).get(reverse("courses:join", args=[f"{SECRET}é"]))
    assert response.status_code == 500
    assert "/join/<str:code>/" in log.getvalue()
    assert "throttle.py" in log.getvalue()
    assert "ValueError" in log.getvalue()
    assert SECRET not in log.getvalue()


def test_a_refused_form_is_logged_without_its_path_or_referrer(db, log):
    Client(enforce_csrf_checks=True).post(
        reverse("courses:welcome", args=[SECRET]), secure=True, headers={"Referer": f"https://a.example/{SECRET}/"}
    )
    assert "Referer checking failed" in log.getvalue()
    assert SECRET not in log.getvalue()


def test_urls_lose_their_passwords_and_errors_their_values(log):
    logging.getLogger("celery").error("%s: %r", f"redis://:p@/{SECRET}@cache:6379/0?k={SECRET}", KeyError(SECRET))
    assert log.getvalue().endswith("redis://cache:6379 'KeyError'\n")


def test_a_database_error_names_its_constraint_and_no_value(db, log):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE answers (answer text UNIQUE)")
        for statement in ("INSERT INTO answers VALUES (%s), (%s)", "INSERT INTO answers VALUES (1) %s %s"):
            try:
                with transaction.atomic():
                    cursor.execute(statement % (repr(SECRET), repr(SECRET)))
            except DatabaseError:
                logging.getLogger("job").exception("Failed.")
    assert "unique constraint" in log.getvalue().lower()
    assert log.getvalue().count("Failed.") == 2
    assert SECRET not in log.getvalue()


def test_trouble_with_the_machines_is_told_in_words():
    assert describe(OSError(28, "No space left on device", SECRET)) == "OSError: No space left on device"
    assert describe(psycopg.OperationalError("too many clients")) == "OperationalError: too many clients"
