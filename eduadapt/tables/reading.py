"""From an uploaded file to a `Table`."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from django.utils.translation import gettext as _

from eduadapt import limits
from eduadapt.tables import delimited, workbooks
from eduadapt.tables.errors import TableError, listed, problem, quoted, refusal
from eduadapt.tables.headers import HEADINGS_ABOUT_PEOPLE, ROWS_SEARCHED, find_header
from eduadapt.tables.table import Row, Table
from eduadapt.tables.text import decode

OTHER_FORMATS = re.compile(r"\s*+(%PDF-|\{\\rtf|<(\?xml|!doctype|html|table)|\[?\s*+\{\s*+\")", re.IGNORECASE)
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x19]")
INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
# The apostrophe that exports, ours included, put before text so that it is not taken for a formula.
FORMULA_GUARD = re.compile(r"""'(?<![^,;\t\r\n"]')(?=[ "]*[=+\-@])""")
PART_ROWS = 20_000


def read_table(
    content: bytes,
    filename: str,
    *,
    headings: Collection[str] = HEADINGS_ABOUT_PEOPLE,
    is_wanted: Callable[[Table], bool] | None = None,
) -> Table:
    """Read CSV or a workbook, going by its content and not its name. Raises `TableError`.

    Any one of `headings` tells the header from the titles above it.

    A workbook with data on several sheets is refused, unless `is_wanted` picks out exactly one. The caller then
    tells the user of the `unread_sheets`.
    """
    _check_size(content, filename, limits.MAX_UPLOAD_BYTES)
    if content.startswith(workbooks.SIGNATURES):
        return _read_workbook(content, filename, headings, is_wanted)
    return _read_text(content, filename, headings)


def read_table_in_parts(content: bytes, filename: str, *, is_wanted: Callable[[Table], bool]) -> Iterator[Table]:
    """Like `read_table`, for text with too many rows to hold at once. Every part has the same columns."""
    if content.startswith(workbooks.SIGNATURES):
        yield read_table(content, filename, is_wanted=is_wanted)
        return
    _check_size(content, filename, limits.MAX_LONG_TABLE_BYTES)
    separator, text = _text_of(content, filename, HEADINGS_ABOUT_PEOPLE)
    del content
    waiting = _filled_rows(delimited.read_records(text, separator, filename, is_long=True), filename)
    header, *rows = _from_header_on(islice(waiting, ROWS_SEARCHED), filename, HEADINGS_ABOUT_PEOPLE)
    size = min(PART_ROWS, limits.MAX_CELLS // len(header.cells))
    rows += islice(waiting, size)
    while True:
        # A short last part is joined to this one, so that it has rows to be compared with.
        following = list(islice(waiting, size))
        if len(following) < size:
            rows, following = rows + following, []
        _check_row_lengths(filename, header, rows, last_line_is_ended=bool(following) or text.endswith(("\n", "\r")))
        yield Table(filename, header.cells, _padded(header, rows), header.number, separator == ",")
        if not (rows := following):
            return


def _check_size(content: bytes, filename: str, most: int) -> None:
    if len(content) > most:
        cause = _("The file is larger than %(limit)d MB. Split it into smaller files.")
        raise refusal(filename, cause % {"limit": most // limits.MEGABYTE})


def _read_workbook(
    content: bytes, filename: str, headings: Collection[str], is_wanted: Callable[[Table], bool] | None
) -> Table:
    tables = {}
    for name, records in workbooks.read_sheets(content, filename).items():
        header, *rows = _from_header_on(_filled_rows(records, filename), filename, headings)
        tables[name] = _tidy(filename, header, rows, point_is_decimal=True)
    if not tables:
        raise refusal(filename, _("The file is empty."))
    wanted = [name for name, table in tables.items() if len(tables) == 1 or (is_wanted and is_wanted(table))]
    if len(wanted) != 1:
        cause = _("Several sheets hold data (%(sheets)s). Save the one that you mean as a file of its own.")
        raise refusal(filename, cause % {"sheets": listed([quoted(name) for name in tables])})
    table = tables.pop(wanted[0])
    return replace(table, unread_sheets=tuple(tables))


def _text_of(content: bytes, filename: str, headings: Collection[str]) -> tuple[str, str]:
    """The separator and the text."""
    text = decode(content)
    if text is None or OTHER_FORMATS.match(text) or CONTROL_CHARACTERS.search(text):
        raise refusal(filename, _("This is not a table, or it is damaged. Save it as CSV (UTF-8), XLSX or ODS."))
    return delimited.split_off_separator(FORMULA_GUARD.sub("", INVISIBLE.sub("", text)), headings)


def _read_text(content: bytes, filename: str, headings: Collection[str]) -> Table:
    separator, text = _text_of(content, filename, headings)
    records = delimited.read_records(text, separator, filename)
    header, *rows = _from_header_on(_filled_rows(records, filename), filename, headings)
    _check_row_lengths(filename, header, rows, last_line_is_ended=text.endswith(("\n", "\r")))
    return _tidy(filename, header, rows, point_is_decimal=separator == ",")


def _filled_rows(records: Iterable[list[str]], filename: str) -> Iterator[Row]:
    """Trimmed, and without the empty ones."""
    # A million cells of marks hold a handful of different texts, and each is kept once.
    texts: dict[str, str] = {}
    for number, record in enumerate(records, start=1):
        joined = "".join(record)
        if not joined.strip():
            continue
        if not joined.isascii():
            # Text copied from a web page, or typed on a Mac, looks the same and compares differently.
            record = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in record]
        cells = list(map(str.strip, record))
        cells = list(map(texts.setdefault, cells, cells))
        if len(texts) > limits.MAX_ROWS:
            texts.clear()
        if any(cells[limits.MAX_COLUMNS :]):
            raise refusal(filename, _("There are more than %(limit)d columns.") % {"limit": limits.MAX_COLUMNS})
        del cells[limits.MAX_COLUMNS :]
        if max(map(len, cells)) > limits.MAX_CELL_LENGTH:
            cause = _("A cell holds more than %(limit)d characters.") % {"limit": limits.MAX_CELL_LENGTH}
            raise refusal(filename, cause, row=number)
        yield Row(number, cells)


def _from_header_on(filled: Iterable[Row], filename: str, headings: Collection[str]) -> list[Row]:
    """The header and the rows under it."""
    rows: list[Row] = []
    width = 0
    for row in filled:
        rows.append(row)
        width = max(width, len(row.cells))
        if len(rows) > limits.MAX_ROWS or len(rows) * width > limits.MAX_CELLS:
            cause = _("The table has more than %(rows)d rows or %(cells)d cells. Split it into smaller files.")
            raise refusal(filename, cause % {"rows": limits.MAX_ROWS, "cells": limits.MAX_CELLS})
    if not rows:
        raise refusal(filename, _("The file is empty."))
    return rows[find_header([row.cells for row in rows], headings) :]


def _check_row_lengths(filename: str, header: Row, rows: list[Row], *, last_line_is_ended: bool) -> None:
    """Refuse text whose cells have slid out of their columns, or that stops in the middle of a row."""
    width = len(header.cells)
    too_long = _("This row has more cells than the header. Put quotation marks round a value that holds a comma.")
    problems = [problem(filename, too_long, row=row.number) for row in rows if any(row.cells[width:])]
    # People who type a short list leave off a last empty cell, so only a wide and regular table tells.
    if not last_line_is_ended and width > 3 and len(rows) > 2:
        *others, last = rows
        is_remark = len(last.cells) <= 2 and " " in last.cells[-1]
        if len(last.cells) < width and all(len(row.cells) >= width for row in others) and not is_remark:
            cause = _("The file stops in the middle of this row. Save or download it again.")
            problems.append(problem(filename, cause, row=last.number))
    if problems:
        raise TableError(problems)


def _padded(header: Row, rows: list[Row]) -> list[Row]:
    """As wide as the header, and without its copies on later pages."""
    width = len(header.cells)
    for row in rows:
        row.cells[width:] = []
        row.cells.extend([""] * (width - len(row.cells)))
    return [row for row in rows if row.cells != header.cells or width == 1]


def _tidy(filename: str, header: Row, rows: list[Row], *, point_is_decimal: bool) -> Table:
    """Pad the rows, and drop empty columns."""
    width, rows = len(header.cells), _padded(header, rows)
    kept = [column for column in range(width) if header.cells[column] or any(row.cells[column] for row in rows)]
    if len(kept) < width:
        for row in (header, *rows):
            row.cells[:] = [row.cells[column] for column in kept]
    return Table(filename, header.cells, rows, header.number, point_is_decimal)
