"""Reading XLSX, XLS and ODS workbooks."""

import json
import subprocess
import sys

from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.tables import unpacking, zips
from eduadapt.tables.errors import refusal

SIGNATURES = (zips.ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")


def read_sheets(content: bytes, filename: str) -> dict[str, list[list[str]]]:
    """The cells of each visible sheet that holds anything, from its row 1."""
    unreadable = _("This is not a spreadsheet, or it is damaged or has a password. Save it again as XLSX or CSV.")
    too_large = _("The workbook is too large, or has cells far outside its table. Save just the table, as CSV.")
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
    except (zips.TooManyFilesError, zips.UnpacksTooLargeError, subprocess.TimeoutExpired) as error:
        raise refusal(filename, too_large) from error
    if finished.returncode == unpacking.UNREADABLE:
        raise refusal(filename, unreadable)
    if finished.returncode or len(finished.stdout) > 2 * limits.MAX_UPLOAD_BYTES:
        raise refusal(filename, too_large)
    sheets: dict[str, list[list[str]]] = json.loads(finished.stdout)
    return {name: rows for name, rows in sheets.items() if any(cell.strip() for row in rows for cell in row)}
