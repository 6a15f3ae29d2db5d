"""Writing CSV for commands, and CSV or XLSX for people to download."""

import csv
import datetime as dt
import io
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import Literal

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from eduadapt import limits

Rows = Iterable[Sequence[object]]
Cell = str | int | float | dt.date | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Where Excel splits at semicolons, a formula could also start after one in the middle of our cell.
FORMULA_START = re.compile(r'(^(?=\s*[=+\-@])|[;\t\r\n](?="*[=+\-@]))')
# XLSX reads _x0041_ as the code of a character.
LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
ROWS_MEASURED = 50


def write_csv(rows: Rows) -> str:
    """CSV for another program to read, so text is written exactly as it is."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_as_cell, row) for row in rows)
    return output.getvalue()


def download(sheets: Mapping[str, Rows], *, filename: str, format: Literal["csv", "xlsx"]) -> HttpResponse:
    """A file to open in a spreadsheet program. CSV holds the first sheet only. `filename` has no extension."""
    content = _spreadsheet_csv(next(iter(sheets.values()))) if format == "csv" else _workbook(sheets)
    name = " ".join(re.sub(r'[\\/:*?"<>|]', " ", "".join(c if c.isprintable() else " " for c in filename)).split())
    disposition = content_disposition_header(True, f"{name[:100].strip('. ') or 'table'}.{format}")
    return HttpResponse(content, content_type=CONTENT_TYPES[format], headers={"Content-Disposition": disposition})


def _as_cell(value: object) -> Cell:
    if isinstance(value, str):
        return UNWRITABLE.sub(" ", value)
    if isinstance(value, float | Decimal):
        number = float(value)
        if not math.isfinite(number):
            return None
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, numbers.Real):
        # Through its digits, so that NumPy's float32 of 0.1 stays 0.1.
        return _as_cell(Decimal(str(value)))
    if isinstance(value, dt.datetime):
        return (timezone.make_naive(value) if timezone.is_aware(value) else value).replace(microsecond=0)
    return value if isinstance(value, dt.date) else _as_cell(str(value))


def _spreadsheet_csv(rows: Rows) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(
        [FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in map(_as_cell, row)]
        for row in rows
    )
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return output.getvalue().encode("utf-8-sig")


def _workbook(sheets: Mapping[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    for title, rows in sheets.items():
        # Excel allows 31 characters, and a repeated name gains a number.
        name = re.sub(r"[\\/:*?\[\]\s]+", " ", UNWRITABLE.sub(" ", str(title)))[:29].strip("' ")
        sheet = workbook.create_sheet(name or None)
        sheet.freeze_panes = "A2"
        remaining = ([_as_cell(value) for value in row] for row in rows)
        top = list(islice(remaining, ROWS_MEASURED))
        # A date in too narrow a column shows as ####.
        for number, column in enumerate(zip_longest(*top), start=1):
            longest = max(len(str(value or "")) for value in column)
            sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, 8), 40)
        for place, row in enumerate(chain(top, remaining)):
            cells: list[object] = list(row)
            for at, value in enumerate(row):
                if isinstance(value, str) and value:
                    cell = WriteOnlyCell(sheet, LOOKS_ESCAPED.sub("_x005F_", value)[: limits.MAX_CELL_LENGTH])
                    # Left alone, openpyxl takes "=1+1" for a formula and "#N/A" for an error.
                    cell.data_type = "s"
                    if place == 0:
                        cell.font = Font(name="Calibri", size=11, bold=True)
                    cells[at] = cell
            sheet.append(cells)
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()
