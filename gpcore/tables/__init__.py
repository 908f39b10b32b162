"""From a file's bytes to a typed table, with a note on everything that was assumed."""

from gpcore.tables.export import to_csv
from gpcore.tables.limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
)
from gpcore.tables.reader import read_table
from gpcore.tables.sources.workbooks import sheets_in
from gpcore.tables.table import Assumption, Table, column_kind
from gpcore.tables.values.censored import limit_column
from gpcore.tables.values.date_parts import date_part_columns

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_SHEET_CELLS",
    "MAX_UNPACKED_BYTES",
    "Assumption",
    "Table",
    "column_kind",
    "date_part_columns",
    "limit_column",
    "read_table",
    "sheets_in",
    "to_csv",
]
