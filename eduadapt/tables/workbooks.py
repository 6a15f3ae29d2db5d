"""Reading XLSX, XLS and ODS workbooks."""

import datetime as dt
import io
import zipfile
from collections.abc import Iterator

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from eduadapt import limits
from eduadapt.tables.errors import quoted, refusal


def read_records(content: bytes, filename: str) -> Iterator[list[str]]:
    """Every row's cells, from row 1 of the workbook's only sheet with data."""
    try:
        if content.startswith(b"PK"):
            _check_archive(content, filename)
        sheet = _only_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), filename)
    except (CalamineError, zipfile.BadZipFile) as error:
        cause = _("This is not a spreadsheet, or it is damaged or has a password. Save it again as XLSX or CSV.")
        raise refusal(filename, cause) from error
    if sheet:
        for values in sheet.iter_rows(preserve_errors=True):
            yield [_as_text(value) for value in values]


def _check_archive(content: bytes, filename: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            cause = _("The workbook unpacks to more than %(limit)d MB. Save just the table, as CSV.")
            raise refusal(filename, cause % {"limit": limits.MAX_UNPACKED_BYTES // limits.MEGABYTE})


def _only_sheet(workbook: CalamineWorkbook, filename: str) -> CalamineSheet | None:
    sheets = (
        workbook.get_sheet_by_name(sheet.name)
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1:
        cause = _("Several sheets hold data (%(sheets)s). Save the one that you mean as a file of its own.")
        raise refusal(filename, cause % {"sheets": ", ".join(quoted(sheet.name) for sheet in filled)})
    return filled[0] if filled else None


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits; past them lies the noise of 0.1 + 0.2.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, bool):
        return str(value).upper()
    # An error such as #DIV/0! must not pass for an empty cell.
    return str(getattr(value, "value", value))
