"""A program that turns the workbook on its standard input into JSON: each visible sheet's rows, as text.

It runs in a process of its own because calamine lays a sheet out in full: a file of 5 kB with one far-away cell asks
for gigabytes, and a failed allocation ends the process.
"""

import datetime as dt
import io
import json
import sys
from contextlib import suppress

UNREADABLE = 3


def main(memory_limit: int, cell_limit: int) -> int:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory_limit, memory_limit))
    sheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name)
                cell_limit -= sheet.height * sheet.width
                if cell_limit < 0:
                    return 1
                if sheet.height:
                    sheets[about.name] = [list(map(_as_text, row)) for row in sheet.iter_rows(preserve_errors=True)]
    except CalamineError:
        return UNREADABLE
    sys.stdout.buffer.write(json.dumps(sheets, separators=(",", ":")).encode())
    return 0


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits; past them lies the noise of 0.1 + 0.2.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, dt.datetime):
        return (value + dt.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(value, bool):
        return str(value).upper()
    # An error such as #DIV/0! must not pass for an empty cell.
    return str(getattr(value, "value", value))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
