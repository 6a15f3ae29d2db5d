"""Logs that say what failed and where, but hold nothing that a person typed and nothing that lets anyone in."""

import logging
import re
import traceback
from copy import copy

# An error's message may quote any value, so only the messages of these, which are about the machines, are shown.
_ABOUT_MACHINES = {"OperationalError", "InterfaceError", "IntegrityError", "ConnectionError", "TimeoutError"}
_ABOUT_CODE = (ImportError, NameError)
_QUOTED = re.compile(r"""(?<=near )".*|(?<!\w)'.*""")
_URL = re.compile(r"\b([a-z][a-z0-9+]{1,20}://)(?:\S*@)?([\w.:\[\]-]*)\S*")


def without_secrets(text: str) -> str:
    """Cut each URL down to its host."""
    return _URL.sub(r"\1\2", text)


def describe(error: BaseException) -> str:
    name, words = type(error).__name__, ""
    if isinstance(error, _ABOUT_CODE):
        words = str(error)
    elif isinstance(error, OSError) and isinstance(error.strerror, str):
        words = error.strerror
    elif _ABOUT_MACHINES & {kind.__name__ for kind in type(error).__mro__}:
        # PostgreSQL gives the row and the statement on the later lines, and SQLite quotes them.
        words = _QUOTED.sub("…", str(error).partition("\n")[0])
    elif state := getattr(error, "sqlstate", None):
        words = f"SQLSTATE {state}"
    return without_secrets(f"{name}: {words}" if words else name)


def trace(error: BaseException) -> str:
    """The tracebacks of an error and of those that led to it, the earliest first."""
    chain = [error]
    while (earlier := chain[0].__cause__ or chain[0].__context__) and earlier not in chain:
        chain.insert(0, earlier)
    return "\n\n".join("".join(traceback.format_tb(each.__traceback__)) + describe(each) for each in chain)


class PrivateFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record, error = copy(record), record.exc_info[1] if record.exc_info else None
        record.exc_info = record.exc_text = None
        if isinstance(record.args, tuple):
            record.args = tuple(_safe(value, getattr(record, "request", None)) for value in record.args)
        record.msg = _safe(record.msg, None)
        if record.name == "django.security.DisallowedHost":
            # Django's advice names a setting that administrators do not have.
            record.msg = str(record.msg).replace("You may need to add", "If it is yours, set EDUADAPT_URL, which adds")
            error = None
        elif error and str(record.msg) == str(error):
            record.msg, record.args = describe(error), ()
        line = without_secrets(super().format(record))
        return f"{line}\n{trace(error)}" if error else line


def _safe(value: object, request: object) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    # A path may hold a token or a code, so its route stands for it. Django has escaped it by now.
    if (path := getattr(request, "path", None)) and value in (path, path.encode("unicode_escape").decode()):
        match = getattr(request, "resolver_match", None)
        return f"/{match.route}" if match else "(before routing)"
    return value
