"""Reading XLSX, XLS and ODS workbooks."""

import json
import subprocess
import sys

from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.tables import unpacking, zips
from eduadapt.tables.errors import TableError, refusal

SIGNATURES = (zips.ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")


def read_sheets(content: bytes, filename: str) -> dict[str, list[list[str]]]:
    """The cells of each visible sheet that holds anything, from its row 1."""
    unreadable = _("This is not a spreadsheet, or it is damaged or has a password. Save it again as XLSX or CSV.")
    try:
        if content.startswith(zips.ZIP_SIGNATURE):
            zips.open_zip(content).close()
        # -P keeps this package's own numbers.py from hiding Python's.
        finished = subprocess.run(
            [sys.executable, "-P", unpacking.__file__, str(limits.MAX_WORKBOOK_MEMORY), str(limits.MAX_CELLS)],
            input=content,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=limits.MAX_WORKBOOK_SECONDS,
            check=False,
        )
    except zips.DAMAGE as error:
        raise refusal(filename, unreadable) from error
    except (zips.TooManyFilesError, zips.UnpacksTooLargeError) as error:
        cause = _("The workbook unpacks to more than %(unpacked)d MB or %(files)d files.")
        raise _too_large(filename, cause) from error
    except subprocess.TimeoutExpired as error:
        raise _too_large(filename, _("The workbook takes more than %(seconds)d seconds to read.")) from error
    if finished.returncode == unpacking.UNREADABLE:
        raise refusal(filename, unreadable)
    if finished.returncode or len(finished.stdout) > 2 * limits.MAX_UPLOAD_BYTES:
        cause = _(
            "The workbook is too large: it has more than %(cells)d cells, or needs more than %(memory)d MB of memory. "
            "A cell far outside its table can cause this."
        )
        raise _too_large(filename, cause)
    sheets: dict[str, list[list[str]]] = json.loads(finished.stdout)
    return {name: rows for name, rows in sheets.items() if any(cell.strip() for row in rows for cell in row)}


def _too_large(filename: str, cause: str) -> TableError:
    figures = {
        "unpacked": limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
        "files": limits.MAX_ARCHIVE_FILES,
        "seconds": limits.MAX_WORKBOOK_SECONDS,
        "cells": limits.MAX_CELLS,
        "memory": limits.MAX_WORKBOOK_MEMORY // limits.MEGABYTE,
    }
    return refusal(filename, f"{cause % figures} {_('Save just the table, as CSV.')}")
