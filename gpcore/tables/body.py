"""The lines below the header, split into columns of text."""

import pyarrow as pa

from gpcore.errors import InputError
from gpcore.tables.aligned import read_aligned
from gpcore.tables.cells import in_parallel, trimmed
from gpcore.tables.delimited import read_delimited
from gpcore.tables.dialect import TOKEN
from gpcore.tables.layout import Layout
from gpcore.tables.limits import MAX_CELLS, MAX_ROWS, check_limit
from gpcore.tables.misfits import Misfits
from gpcore.tables.source import count_lines
from gpcore.tables.table import Assumption

_FREE_PADDING = 10_000_000  # Short rows may be padded by this many cells, however small the file.


def split_body(body: memoryview, layout: Layout) -> tuple[list[pa.Array], list[Assumption]]:
    rows = count_lines(body)
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * len(layout.names), MAX_CELLS, "cells")
    if rows * len(layout.names) > 4 * len(body) + _FREE_PADDING:
        raise InputError("Most rows are far shorter than the header. Check the header row.")
    misfits = Misfits()
    read = read_aligned if layout.separator in TOKEN else read_delimited
    try:
        table = read(body, layout, misfits)
    except pa.ArrowInvalid:
        raise InputError(
            "A row or a cell is too long to be part of a table. Check that every quotation mark "
            "is closed, and that the separator is right."
        ) from None
    columns = in_parallel(lambda column: trimmed(column.combine_chunks()), table.columns)
    return columns, misfits.notes(layout)
