"""What people are told while the database is away or the disk is full. These pages need neither."""

import errno
import sqlite3
import sys
from http import HTTPStatus

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.views import defaults

from eduadapt.logs import describe

AWAY, FULL = HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.INSUFFICIENT_STORAGE
RETRY_SECONDS = 5
# SQLite reports a quota, and a full disk under its shared memory, as errors of input and output.
SQLITE_CODES = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FULL,
    sqlite3.SQLITE_BUSY: AWAY,
    sqlite3.SQLITE_CANTOPEN: AWAY,
}
POSTGRESQL_DISK_FULL = "53100"
# The classes of a broken connection, a lack of resources, and a server that is stopping or starting.
POSTGRESQL_AWAY = ("08", "53", "57")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's handler for status 500, which it calls while it handles the error."""
    return outage_page(request, sys.exception()) or defaults.server_error(request)


def outage_page(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not (error := outage_behind(error)):
        return None
    status = _status_for(error)
    page = render_to_string("eduadapt/outage.html", {"is_full": status == FULL})
    response = HttpResponse(page, status=status, headers={"Retry-After": RETRY_SECONDS})
    # In place of Django's traceback, which a class that keeps retrying would write hundreds of times a minute.
    cause = "The disk is full or failing" if status == FULL else "The database is away"
    log_response("%s: %s", cause, describe(error), response=response, request=request)
    return response


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The error, or one that led to it, if that is no bug and will pass once the machine is put right."""
    while error and not _status_for(error):
        error = error.__context__
    return error


def _status_for(error: BaseException) -> HTTPStatus | None:
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if not isinstance(error, OperationalError):
        return None
    if code := getattr(error.__cause__, "sqlite_errorcode", None):
        # The low byte of an extended code is its primary code.
        return SQLITE_CODES.get(code & 0xFF)
    # There is no state when the server never answered.
    state = getattr(error.__cause__, "sqlstate", None)
    if state == POSTGRESQL_DISK_FULL:
        return FULL
    return AWAY if state is None or state.startswith(POSTGRESQL_AWAY) else None
