"""The lines below the header, split into columns."""

import pyarrow as pa

from gpcore.errors import InputError
from gpcore.tables.body.aligned import read_aligned
from gpcore.tables.body.delimited import read_delimited
from gpcore.tables.body.misfits import Misfits
from gpcore.tables.cells import in_parallel, is_text, trimmed
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.lines import count_lines, spread_lines
from gpcore.tables.layout.rows import COMMENT, TOKEN, split_rows
from gpcore.tables.limits import MAX_CELLS, MAX_ROWS, check_limit
from gpcore.tables.table import Assumption

_FREE_PADDING = 10_000_000  # Short rows may be padded by this many cells, however small the file.


def sample_columns(body: memoryview, layout: Layout) -> list[pa.Array]:
    """Filled cells of each column, from the whole length of the body."""
    columns: list[list[str]] = [[] for _ in layout.names]
    for row in split_rows(spread_lines(body), layout.separator):
        if not COMMENT.match(row.text):
            for column, cell in zip(columns, row.cells, strict=False):
                column.append(cell)
    return [pa.array(filter(None, column), pa.string()) for column in columns]


def split_body(
    body: memoryview, layout: Layout, types: list[pa.DataType], decimal: str
) -> tuple[list[pa.Array], list[Assumption]]:
    """Columns of the `types` hoped for if every cell fits its own, and of text otherwise."""
    rows = count_lines(body)
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * len(layout.names), MAX_CELLS, "cells")
    if rows * len(layout.names) > 4 * len(body) + _FREE_PADDING:
        raise InputError("Most rows are far shorter than the header. Check the header row.")
    misfits = Misfits()
    try:
        if layout.separator in TOKEN:
            table = read_aligned(body, layout, misfits)
        else:
            table = read_delimited(body, rows, layout, types, decimal, misfits)
    except pa.ArrowInvalid:
        raise InputError(
            "A row or a cell is too long to be part of a table. Check that every quotation mark "
            "is closed, and that the separator is right."
        ) from None
    return list(in_parallel(_joined, table.columns)), misfits.notes(layout)


def _joined(chunks: pa.ChunkedArray) -> pa.Array:
    """Text in one piece. Values are copied only once, into the frame."""
    return trimmed(chunks.combine_chunks()) if is_text(chunks) else chunks
