"""A body whose cells are separated by one character."""

import csv
import io
import itertools
import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from gpcore.errors import InputError
from gpcore.tables.body.misfits import Misfits, insert_rows
from gpcore.tables.body.plan import Plan
from gpcore.tables.cells import bytes_of, is_text
from gpcore.tables.layout.find import Layout

_BLOCK = 1 << 21  # No row may be longer than the block that Arrow parses at a time.


def read_planned(
    body: memoryview, lines: int | None, layout: Layout, plan: Plan
) -> pa.Table | None:
    """One threaded pass, or None unless each line is one row that fits the plan.

    Arrow's threads can silently lose rows at a line end inside quotation marks, and only the
    number of `lines` shows it. Without that number, any quotation mark is a misfit.
    """
    try:
        table = _parse(_without_padding(body, layout), layout, plan, is_counted=lines is not None)
    except pa.ArrowInvalid:
        return None
    if _holds_quotes(table) if lines is None else table.num_rows != lines:
        return None
    return _marks_as_nan(table) if plan.marks else table


def read_ragged(body: memoryview, lines: int, layout: Layout, misfits: Misfits) -> pa.Table:
    """Every cell as text, which loses nothing."""
    body = _without_padding(body, layout)
    table = _parse_and_mend(body, layout, misfits)
    if table.num_rows + misfits.left_out < lines:
        _check_quotes(body, layout)
    return table


def _without_padding(body: memoryview, layout: Layout) -> memoryview:
    """Arrow knows a quotation mark only directly after the separator."""
    separator = layout.separator.encode()
    if separator + b' "' not in bytes(body[:100_000]):
        return body
    padding = rb'("[^"]*")|(?<=%b) +(?=")' % re.escape(separator)
    return memoryview(re.sub(padding, rb"\1", bytes(body)))


def _holds_quotes(table: pa.Table) -> bool:
    texts = (chunk for column in table.columns if is_text(column) for chunk in column.chunks)
    return any(b'"' in bytes_of(text).tobytes() for text in texts)


def _marks_as_nan(table: pa.Table) -> pa.Table:
    """Null is kept for blanks."""
    filled = [c.fill_null(np.nan) if c.type == pa.float64() else c for c in table.columns]
    return pa.table(filled, table.column_names)


def _parse_and_mend(body: memoryview, layout: Layout, misfits: Misfits) -> pa.Table:
    """Rows of the wrong width are set aside, mended, and put back in their places."""
    positions: list[int] = []
    mended, seen = io.StringIO(), itertools.count(1)
    writer = csv.writer(mended, delimiter=layout.separator)

    def mend(row: arrow_csv.InvalidRow) -> str:
        cells, position = [row.text], row.number - next(seen)
        with suppress(csv.Error):
            cells = next(csv.reader([row.text], delimiter=layout.separator))
        if fitted := misfits.fit(row.text, cells, layout):
            positions.append(position)
            writer.writerow(fitted)
        return "skip"

    texts = Plan.of_text(len(layout.names))
    table = _parse(body, layout, texts, mend)
    if not positions:
        return table
    rows = _parse(memoryview(mended.getvalue().encode()), layout, texts, mend)
    return insert_rows(table, positions, rows)


def _parse(
    body: memoryview,
    layout: Layout,
    plan: Plan,
    mend: Callable | None = None,
    is_counted: bool = True,
) -> pa.Table:
    names = [str(i) for i in range(len(plan.types))]
    return arrow_csv.read_csv(
        pa.py_buffer(body),
        # Only a single thread knows the numbers of the rows that it cannot parse.
        arrow_csv.ReadOptions(column_names=names, use_threads=not mend, block_size=_BLOCK),
        arrow_csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=bool(mend),
            quote_char='"' if is_counted else False,
            # Empty lines help to find a footer, but uncounted they could pass the limits.
            ignore_empty_lines=not is_counted,
            invalid_row_handler=mend,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict(zip(names, plan.types, strict=True)),
            null_values=plan.marks or [""],
            strings_can_be_null=not plan.marks,
            decimal_point=plan.decimal,
        ),
    )


def _check_quotes(body: memoryview, layout: Layout) -> None:
    """A quotation mark left open would swallow the rows below it."""
    # Arrow lets spaces follow a closing mark, and Python's strict reader does not.
    padding = re.compile(rf'" +(?={re.escape(layout.separator)}|$)')
    lines = (padding.sub('"', line) for line in io.TextIOWrapper(io.BytesIO(body), "utf-8"))
    reader, done = csv.reader(lines, delimiter=layout.separator, strict=True), 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {layout.first_line + done:,} is not closed at the end of "
            "its cell. Close it or remove it."
        ) from None
