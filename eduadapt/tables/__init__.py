"""The one reader and writer of CSV and spreadsheets."""

from eduadapt.tables.errors import PROBLEMS_LISTED, TableError, listed, problem, quoted
from eduadapt.tables.headers import heading_key
from eduadapt.tables.numbers import AmbiguousNumberError
from eduadapt.tables.reading import read_table, read_table_in_parts
from eduadapt.tables.table import Row, Table
from eduadapt.tables.writing import FileFormat, download, wanted_format, write_csv

__all__ = [
    "PROBLEMS_LISTED",
    "AmbiguousNumberError",
    "FileFormat",
    "Row",
    "Table",
    "TableError",
    "download",
    "heading_key",
    "listed",
    "problem",
    "quoted",
    "read_table",
    "read_table_in_parts",
    "wanted_format",
    "write_csv",
]
