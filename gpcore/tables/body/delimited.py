"""A body whose cells are separated by one character."""

import csv
import io
import itertools
import re
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
from pyarrow import csv as arrow_csv

from gpcore.errors import InputError
from gpcore.tables.body.misfits import Misfits, insert_rows
from gpcore.tables.layout.find import Layout

_BLOCK = 1 << 21  # No row may be longer than the block that Arrow parses at a time.


def read_delimited(
    body: memoryview,
    lines: int,
    layout: Layout,
    types: list[pa.DataType],
    decimal: str,
    misfits: Misfits,
) -> pa.Table:
    """As `types` if each line is one row that fits them. Otherwise as text, which loses nothing."""
    separator = layout.separator.encode()
    if separator + b' "' in bytes(body[:100_000]):
        # Arrow knows a quotation mark only directly after the separator.
        padding = rb'("[^"]*")|(?<=%b) +(?=")' % re.escape(separator)
        body = memoryview(re.sub(padding, rb"\1", bytes(body)))
    with suppress(pa.ArrowInvalid):
        table = _parse(body, layout, types, decimal)
        if table.num_rows == lines:
            return table
    table = _parse_ragged(body, layout, misfits)
    if table.num_rows + misfits.left_out < lines:
        _check_quotes(body, layout)
    return table


def _parse_ragged(body: memoryview, layout: Layout, misfits: Misfits) -> pa.Table:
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

    texts = [pa.string()] * len(layout.names)
    table = _parse(body, layout, texts, mend=mend)
    if not positions:
        return table
    rows = _parse(memoryview(mended.getvalue().encode()), layout, texts, mend=mend)
    return insert_rows(table, positions, rows)


def _parse(
    body: memoryview,
    layout: Layout,
    types: list[pa.DataType],
    decimal: str = ".",
    mend: Callable | None = None,
) -> pa.Table:
    names = [str(i) for i in range(len(types))]
    return arrow_csv.read_csv(
        pa.py_buffer(body),
        # Only a single thread knows the numbers of the rows that it cannot parse.
        arrow_csv.ReadOptions(column_names=names, use_threads=not mend, block_size=_BLOCK),
        arrow_csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=bool(mend),
            ignore_empty_lines=False,
            invalid_row_handler=mend,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict(zip(names, types, strict=True)),
            null_values=[""],
            strings_can_be_null=True,
            decimal_point=decimal,
        ),
    )


def _check_quotes(body: memoryview, layout: Layout) -> None:
    """A quotation mark left open would swallow the rows below it."""
    lines = io.TextIOWrapper(io.BytesIO(body), "utf-8")
    reader, done = csv.reader(lines, delimiter=layout.separator, strict=True), 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {layout.first_line + done:,} is not closed at the end of "
            "its cell. Close it or remove it."
        ) from None
