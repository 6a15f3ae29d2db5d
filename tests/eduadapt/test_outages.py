import errno
import sqlite3

import psycopg
import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError, connection

from eduadapt.whole_files import WholeFileStorage


def sqlite_error(code):
    error = sqlite3.OperationalError("trouble")
    error.sqlite_errorcode = code
    return error


def failing(error, *, at=""):
    """Statements that start so fail as if the driver had raised this."""

    def execute(run, sql, *details):
        if not sql.startswith(at):
            return run(sql, *details)
        if isinstance(error, sqlite3.OperationalError | psycopg.OperationalError):
            raise OperationalError(*error.args) from error
        raise error

    return connection.execute_wrapper(execute)


@pytest.fixture
def visitor(client, student):
    client.force_login(student)
    client.raise_request_exception = False
    return client


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (psycopg.OperationalError("connection refused"), 503, "cannot reach its database"),
        (psycopg.errors.CannotConnectNow("starting up"), 503, "cannot reach its database"),
        (psycopg.errors.TooManyConnections("too many"), 503, "cannot reach its database"),
        (sqlite_error(sqlite3.SQLITE_BUSY), 503, "cannot reach its database"),
        (psycopg.errors.DiskFull("no space"), 507, "disk is full"),
        (sqlite_error(sqlite3.SQLITE_IOERR_SHMSIZE), 507, "disk is full"),
        (OSError(errno.EDQUOT, "over the quota"), 507, "disk is full"),
        (sqlite_error(sqlite3.SQLITE_ERROR), 500, "The fault is ours"),
        (psycopg.errors.ProgramLimitExceeded("row too big"), 500, "The fault is ours"),
        (OSError(errno.ENOENT, "no such file"), 500, "The fault is ours"),
    ],
)
def test_an_outage_is_explained_and_logged_in_a_line_but_a_bug_keeps_its_traceback(
    visitor, caplog, error, status, words
):
    with failing(error):
        response = visitor.get("/")
    assert (response.status_code, words in response.text) == (status, True)
    assert ("shown as saved is lost" in response.text) == (status != 500)
    assert {bool(record.exc_info) for record in caplog.records} == {status == 500}


def test_a_session_that_cannot_be_saved_is_not_called_a_bad_request(visitor, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with failing(sqlite_error(sqlite3.SQLITE_FULL), at='UPDATE "django_session"'):
        assert visitor.get("/").status_code == 507


def test_a_file_that_is_cut_short_never_gets_its_name(tmp_path):
    storage = WholeFileStorage(tmp_path)

    class CutShort(ContentFile):
        def chunks(self):
            yield b"first half"
            assert not storage.exists("pictures/a.png")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        storage.save("pictures/a.png", CutShort(b""))
    assert storage.listdir("pictures") == ([], [])
    assert storage.save("pictures/a.png", ContentFile(b"whole")) == "pictures/a.png"
    assert [file.read_bytes() for file in (tmp_path / "pictures").iterdir()] == [b"whole"]
