import csv
import datetime as dt
import io
from decimal import Decimal

import numpy as np
import pytest
from django.utils import timezone
from django.utils.translation import gettext_lazy
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from eduadapt.tables import download, read_table, write_csv

NOON = dt.datetime(2026, 7, 1, 12, tzinfo=dt.UTC)


def workbook(sheets):
    return load_workbook(io.BytesIO(download(sheets, filename="a", format="xlsx").content))


def test_a_commands_csv_holds_plain_values():
    row = ["-é, b", 2.0, np.float32(0.1), np.int64(3), Decimal("1.50"), None, np.nan]
    assert write_csv([["student"], row]) == 'student\n"-é, b",2,0.1,3,1.5,,\n'


def test_a_csv_download_opens_in_excel_with_accents_and_no_formulas():
    rows = [[gettext_lazy("Zoë"), "=1+1", " @a", "a;=b", "a; -b", -1.5, None, NOON]]
    with timezone.override("Europe/Paris"):
        response = download({"First": rows, "Second": [["unseen"]]}, filename="a", format="csv")
    assert response.content.decode() == "\ufeffZoë,'=1+1,' @a,a;'=b,a; -b,-1.5,,2026-07-01 14:00:00\r\n"


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    with timezone.override("Europe/Paris"):
        sheet = workbook({"Marks": [["=1+1", "#N/A", "007", "a\0b", np.float64(1.5), None, NOON]]})["Marks"]
    assert [cell.value for cell in sheet[1]] == [
        "=1+1",
        "#N/A",
        "007",
        "a b",
        1.5,
        None,
        NOON.replace(hour=14, tzinfo=None),
    ]
    assert [cell.data_type for cell in sheet[1]][:5] == ["s", "s", "s", "s", "n"]
    assert sheet.column_dimensions["G"].width > len("2026-07-01 14:00:00")


def test_sheets_get_names_that_excel_takes():
    assert workbook({"7/B: [x]": [], "y" * 40: [], "y" * 41: []}).sheetnames == ["7 B x", "y" * 29, "y" * 29 + "1"]


@pytest.mark.parametrize(
    ("filename", "expected"),
    [('../a"\r\nb', 'filename="a b.csv"'), ("Zoë", "filename*=utf-8''Zo%C3%AB.csv"), ("?", 'filename="table.csv"')],
)
def test_any_title_makes_a_safe_file_name(filename, expected):
    assert download({"a": []}, filename=filename, format="csv")["Content-Disposition"] == f"attachment; {expected}"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_download_reads_back(format):
    rows = [["Student", "-ing forms", "_x0041_"], ["=Zoë", "<r>1001</r>", "two\nlines"]]
    table = read_table(download({"a": rows}, filename="a", format=format).content, "a")
    assert [table.header, table.rows[0].cells] == rows


@given(st.text() | st.text('=+-@;"\t\r\n a'))
def test_no_text_becomes_a_formula_whichever_separator_excel_expects(text):
    content = download({"a": [["a", text, 1]]}, filename=text, format="csv").content.decode("utf-8-sig")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
