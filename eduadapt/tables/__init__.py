"""The one reader and writer of CSV and spreadsheets."""

from eduadapt.tables.errors import TableError, problem
from eduadapt.tables.headers import heading_key
from eduadapt.tables.reading import read_table
from eduadapt.tables.table import Row, Table
from eduadapt.tables.writing import download, write_csv

__all__ = ["Row", "Table", "TableError", "download", "heading_key", "problem", "read_table", "write_csv"]
