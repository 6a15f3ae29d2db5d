"""Tables, as class lists and tables of facts."""

import io

from xlsxwriter import Workbook

from benchmarks.limits.cases import Cases, Site, numbered, parsers_hanging, url, zipped
from eduadapt import limits

case = Cases()


def _class_list(site: Site, content: str | bytes) -> None:
    site.upload(url("courses:roster", site.course), "list.csv" if isinstance(content, str) else "list.xlsx", content)


def _workbook(*cells: str) -> bytes:
    with Workbook(output := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        for cell in cells:
            sheet.write(cell, "Name")
    return output.getvalue()


@case("MAX_UPLOAD_BYTES", "larger than {} MB", cheap=True)
def large_file(site: Site) -> None:
    _class_list(site, b"a" * (limits.MAX_UPLOAD_BYTES + 1))


@case("MAX_UNPACKED_BYTES", "unpacks to more than {} MB")
def swelling_workbook(site: Site) -> None:
    _class_list(site, zipped({"xl/workbook.xml": bytes(limits.MAX_UNPACKED_BYTES + 1)}))


@case("MAX_WORKBOOK_MEMORY", "{} MB of memory", cheap=True)
def far_away_cell(site: Site) -> None:
    # The parser lays the sheet out in full, at 32 bytes a cell.
    _class_list(site, _workbook("A1", f"ALL{limits.MAX_WORKBOOK_MEMORY // 32_000 + 1}"))


@case("MAX_WORKBOOK_SECONDS", "more than {} seconds")
def slow_workbook(site: Site) -> None:
    with parsers_hanging():
        _class_list(site, _workbook("A1"))


@case("MAX_ROWS", "more than {} rows")
def many_rows(site: Site) -> None:
    _class_list(site, "Name\n" + numbered("Student #\n", limits.MAX_ROWS))


@case("MAX_COLUMNS", "more than {} columns", cheap=True)
def many_columns(site: Site) -> None:
    _class_list(site, numbered("c#,", limits.MAX_COLUMNS) + "Name\n")


@case("MAX_CELLS", "or {} cells")
def many_cells(site: Site) -> None:
    _class_list(site, numbered("c#,", 99) + "Name\n" + ("1," * 99 + "Ana\n") * (limits.MAX_CELLS // 100))


@case("MAX_CELLS", "more than {} cells")
def many_cells_in_a_workbook(site: Site) -> None:
    _class_list(site, _workbook("A1", f"ALL{limits.MAX_CELLS // 1000 + 1}"))


@case("MAX_SAVED_LINES", "more than {MAX_ROWS} rows")
def many_empty_rows(site: Site) -> None:
    _class_list(site, "Name\n" + "\n" * limits.MAX_SAVED_LINES)


@case("MAX_SAVED_COLUMNS", "more than {MAX_COLUMNS} columns", cheap=True)
def many_empty_columns(site: Site) -> None:
    _class_list(site, "Name,Group" + "," * limits.MAX_SAVED_COLUMNS + "\n")


@case("MAX_CELL_LENGTH", "row 2: A cell holds more than {} characters", cheap=True)
def long_cell(site: Site) -> None:
    _class_list(site, "Name\n" + "a" * (limits.MAX_CELL_LENGTH + 1))


@case("MAX_STUDENTS", "up to {} students")
def many_students(site: Site) -> None:
    _class_list(site, "Name\n" + numbered("Student #\n", limits.MAX_STUDENTS + 1))


@case("MAX_FACT_COLUMNS", "more than {} columns")
def many_facts(site: Site) -> None:
    count = limits.MAX_FACT_COLUMNS + 1
    content = f"Student{numbered(',fact #', count)}\n" + numbered("s#" + ",#" * count + "\n", 3)
    site.upload(url("portraits:tables", site.course), "facts.csv", content, about="past")
