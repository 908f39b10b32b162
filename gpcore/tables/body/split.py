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
from gpcore.tables.limits import MAX_CELLS, MAX_ROWS, check_limit

_FREE_PADDING = 10_000_000  # Short rows may be padded by this many cells, however small the file.
_SMALL = 1_000_000  # bytes


def split_body(body: memoryview, layout: Layout, plan: Plan, misfits: Misfits) -> pa.Table:
    """Columns of the planned types if every cell fits its own, and of text otherwise.

    `misfits` mends or leaves out the lines of another width.
    """
    try:
        return _read(body, layout, plan, misfits)
    except pa.ArrowInvalid:
        raise InputError(
            "A row or a cell is too long to be part of a table. Check that every quotation mark "
            "is closed, and that the separator is right."
        ) from None


def trimmed_columns(table: pa.Table) -> list[pa.Array]:
    return list(in_parallel(_joined, table.columns))


def _read(body: memoryview, layout: Layout, plan: Plan, misfits: Misfits) -> pa.Table:
    if layout.separator in TOKEN:
        _checked_lines(body, layout)
        return read_aligned(body, layout, misfits)
    lines = None if _can_go_uncounted(body, layout) else _checked_lines(body, layout)
    if (table := read_planned(body, lines, layout, plan)) is not None:
        return table
    return read_ragged(body, lines or _checked_lines(body, layout), layout, misfits)


def _can_go_uncounted(body: memoryview, layout: Layout) -> bool:
    """Each cell takes a byte, so the size can show that full rows are within the limits."""
    is_within_limits = len(body) < min(MAX_ROWS * len(layout.names), MAX_CELLS)
    return is_within_limits and len(body) > _SMALL and b'"' not in bytes(body[:_SMALL])


def _checked_lines(body: memoryview, layout: Layout) -> int:
    """The number of lines, if a table of that many rows is within the limits."""
    lines, width = count_lines(body), len(layout.names)
    check_limit(lines, MAX_ROWS, "rows")
    check_limit(lines * width, MAX_CELLS, "cells")
    if lines * width > 4 * len(body) + _FREE_PADDING:
        raise InputError("Most rows are far shorter than the header. Check the header row.")
    return lines


def _joined(chunks: pa.ChunkedArray) -> pa.Array:
    """Text in one piece. Values are copied only once, into the frame."""
    return trimmed(chunks.combine_chunks()) if is_text(chunks) else chunks
