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
from gpcore.tables.layout import Layout
from gpcore.tables.misfits import Misfits, insert_rows
from gpcore.tables.source import count_byte, count_lines

_BLOCK = 1 << 21  # No row may be longer than the block that Arrow parses at a time.


def read_delimited(body: memoryview, layout: Layout, misfits: Misfits) -> pa.Table:
    separator = layout.separator.encode()
    if separator + b' "' in bytes(body[:_BLOCK]):
        # Arrow knows a quotation mark only directly after the separator.
        padding = rb'("[^"]*")|(?<=%b) +(?=")' % re.escape(separator)
        body = memoryview(re.sub(padding, rb"\1", bytes(body)))
    quotes = count_byte(body, '"')
    try:
        table = _parse(body, layout, bool(quotes), None)
    except pa.ArrowInvalid:
        table = _parse_ragged(body, layout, bool(quotes), misfits)
    if quotes and (quotes % 2 or table.num_rows < count_lines(body)):
        _check_quotes(body, layout)
    return table


def _parse_ragged(body: memoryview, layout: Layout, has_quotes: bool, misfits: Misfits) -> pa.Table:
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

    table = _parse(body, layout, has_quotes, mend)
    if not positions:
        return table
    rows = _parse(memoryview(mended.getvalue().encode()), layout, True, None)
    return insert_rows(table, positions, rows)


def _parse(body: memoryview, layout: Layout, has_quotes: bool, mend: Callable | None) -> pa.Table:
    names = [str(i) for i in range(len(layout.names))]
    return arrow_csv.read_csv(
        pa.py_buffer(body),
        # Only a single thread knows the numbers of the rows that it cannot parse.
        arrow_csv.ReadOptions(column_names=names, use_threads=not mend, block_size=_BLOCK),
        arrow_csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=mend,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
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
