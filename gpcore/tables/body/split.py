"""The lines below the header, split into columns."""

import pyarrow as pa

from gpcore.errors import InputError
from gpcore.tables.body.aligned import read_aligned
from gpcore.tables.body.delimited import read_planned, read_ragged
from gpcore.tables.body.misfits import Misfits
from gpcore.tables.body.plan import Plan
from gpcore.tables.cells import in_parallel, is_text, trimmed
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.lines import count_lines
from gpcore.tables.layout.rows import TOKEN
from gpcore.tables.limits import FREE_CELLS, MAX_CELLS, MAX_ROWS, check_limit
from gpcore.tables.table import Assumption


def split_body(
    body: memoryview, layout: Layout, plan: Plan
) -> tuple[list[pa.Array], list[Assumption]]:
    """Columns of the planned types if every cell fits its own, and of text otherwise."""
    misfits = Misfits()
    try:
        table = _read(body, layout, plan, misfits)
    except pa.ArrowInvalid:
        raise InputError(
            "A row or a cell is too long to be part of a table. Check that every quotation mark "
            "is closed, and that the separator is right."
        ) from None
    return list(in_parallel(_joined, table.columns)), misfits.notes(layout)


def _read(body: memoryview, layout: Layout, plan: Plan, misfits: Misfits) -> pa.Table:
    width, is_delimited = len(layout.names), layout.separator not in TOKEN
    # Each cell of a full row takes a byte, so a short body is within the limits, uncounted.
    if len(body) >= min(MAX_ROWS * width, MAX_CELLS):
        _check_size(body, width)
    if is_delimited and (table := read_planned(body, layout, plan)) is not None:
        return table
    lines = _check_size(body, width)
    if is_delimited:
        return read_ragged(body, lines, layout, misfits)
    return read_aligned(body, layout, misfits)


def _check_size(body: memoryview, width: int) -> int:
    """The number of lines, if a table of that many rows is within the limits."""
    lines = count_lines(body)
    check_limit(lines, MAX_ROWS, "rows")
    check_limit(lines * width, MAX_CELLS, "cells")
    if lines * width > 4 * len(body) + FREE_CELLS:
        raise InputError("Most rows are far shorter than the header. Check the header row.")
    return lines


def _joined(chunks: pa.ChunkedArray) -> pa.Array:
    """Text in one piece. Values are copied only once, into the frame."""
    return trimmed(chunks.combine_chunks()) if is_text(chunks) else chunks
