"""The lines below the header, split into columns of text in one pass."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from gpcore.errors import InputError
from gpcore.tables.dialect import COMMENT, GAPS, TOKEN, cell_kind, split_aligned
from gpcore.tables.layout import Layout
from gpcore.tables.table import Assumption, counted, quoted

_BLOCK = 1 << 22  # No row may be longer than the block that Arrow parses at a time.


@dataclass
class Misfits:
    """The lines that do not have one cell for each column."""

    remarks: list[str] = field(default_factory=list)
    long: list[str] = field(default_factory=list)
    short: int = 0

    def notes(self, layout: Layout) -> list[Assumption]:
        notes = []
        if self.remarks:
            lines = counted(len(self.remarks), "line")
            notes.append(Assumption(f"Left out {lines} of remarks: {quoted(self.remarks)}."))
        if self.long:
            text = (
                f"Left out {counted(len(self.long), 'line')} with more cells than the table's "
                f"{counted(len(layout.names), 'column')}: {quoted(self.long)}."
            )
            notes.append(Assumption(text, ambiguous=True))
        if self.short:
            text = f"The last cells of {counted(self.short, 'short row')} were read as missing."
            notes.append(Assumption(text, ambiguous=layout.separator in TOKEN))
        return notes

    def fit(self, text: str, cells: list[str], layout: Layout) -> list[str] | None:
        """The cells cut or padded to the table's width, or None if the line is no row of it."""
        width = len(layout.names)
        if not any(cells):
            return None
        is_lone = len(cells) == 1 < width or layout.separator in TOKEN
        if COMMENT.match(text) or (is_lone and _is_prose(cells, layout)):
            self.remarks.append(text)
            return None
        if any(cell.strip() for cell in cells[width:]):
            self.long.append(text)
            return None
        self.short += len(cells) < width
        return cells[:width] + [""] * (width - len(cells))


def _is_prose(cells: list[str], layout: Layout) -> bool:
    values, others = layout.shape.tally(cells)
    return bool(layout.shape.kinds) and cell_kind(cells[0].strip()) == "word" and values <= others


def split_body(text: bytes, layout: Layout) -> tuple[list[pa.Array], list[Assumption]]:
    misfits = Misfits()
    split = _split_aligned if layout.separator in TOKEN else _split_delimited
    try:
        table = split(text, layout, misfits)
    except (pa.ArrowInvalid, csv.Error):
        raise InputError(
            "A row or a cell is too long to be part of a table. Check that every quotation mark "
            "is closed, and that the separator is right."
        ) from None
    return [column.combine_chunks() for column in table.columns], misfits.notes(layout)


def _split_delimited(text: bytes, layout: Layout, misfits: Misfits) -> pa.Table:
    separator, has_quotes = layout.separator.encode(), b'"' in text
    if has_quotes and separator + b' "' in text[:_BLOCK]:
        # Arrow knows a quotation mark only directly after the separator.
        text = re.sub(rb'("[^"]*")|(?<=%b) +(?=")' % re.escape(separator), rb"\1", text)
    positions: list[int] = []
    dropped: list[int] = []
    mended = io.StringIO()
    writer = csv.writer(mended, delimiter=layout.separator)

    def mend(row: arrow_csv.InvalidRow) -> str:
        cells = [row.text]
        with suppress(csv.Error):
            cells = next(csv.reader([row.text], delimiter=layout.separator))
        if fitted := misfits.fit(row.text, cells, layout):
            positions.append(row.number - 1 - len(positions) - len(dropped))
            writer.writerow(fitted)
        else:
            dropped.append(row.number)
        return "skip"

    table = _parse(text, layout, has_quotes, mend)
    lines = table.num_rows + len(positions) + len(dropped)
    if has_quotes and (lines != text.count(b"\n") + (text[-1:] != b"\n") or text.count(b'"') % 2):
        _check_quotes(text, layout)
    if not positions:
        return table
    return _insert(table, positions, _parse(mended.getvalue().encode(), layout, True, None))


def _parse(text: bytes, layout: Layout, has_quotes: bool, on_misfit: object) -> pa.Table:
    names = [str(i) for i in range(len(layout.names))]
    return arrow_csv.read_csv(
        pa.BufferReader(text),
        # Only a single thread knows the numbers of the rows that it cannot parse.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
        arrow_csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_misfit,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )


def _check_quotes(text: bytes, layout: Layout) -> None:
    """A quotation mark left open would swallow the rows below it."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
    reader, done = csv.reader(lines, delimiter=layout.separator, strict=True), 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {layout.first_line + done:,} is not closed at the end of "
            "its cell. Close it or remove it."
        ) from None


def _split_aligned(text: bytes, layout: Layout, misfits: Misfits) -> pa.Table:
    width = len(layout.names)
    lines = pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()
    bare = pc.ascii_trim_whitespace(lines)
    if layout.separator == GAPS:
        cells = pc.split_pattern_regex(bare, r"[ \t]{2,}|\t")
    else:
        cells = pc.ascii_split_whitespace(bare)
    is_special = pc.or_(pc.match_substring(bare, '"'), pc.starts_with(bare, "#"))
    fits = pc.and_not(pc.equal(pc.list_value_length(cells), width), is_special)
    ends = _column_spans(lines.filter(fits)[:200].to_pylist(), layout)
    positions, mended = [], []
    odd = np.flatnonzero(~fits.to_numpy(zero_copy_only=False))
    for done, (i, line) in enumerate(zip(odd, lines.take(odd).to_pylist(), strict=True)):
        if fitted := misfits.fit(line, _split_odd_line(line, ends, layout), layout):
            positions.append(int(i) - done)
            mended.append(fitted)
    rows = pa.table({"cells": cells.filter(fits)})
    rows = _insert(rows, positions, pa.table({"cells": pa.array(mended, cells.type)}))
    return pa.table({str(i): pc.list_element(rows["cells"], i) for i in range(width)})


def _column_spans(lines: list[str], layout: Layout) -> list[tuple[int, int]]:
    """Where each column starts and ends in full lines, or nothing if they do not line up."""
    spans = [[token.span() for token in TOKEN[layout.separator].finditer(line)] for line in lines]
    columns = [
        (min(start for start, _ in column), max(end for _, end in column))
        for column in zip(*spans, strict=False)
    ]
    edges = [edge for column in columns for edge in column]
    return columns if edges == sorted(edges) else []


def _split_odd_line(line: str, spans: list[tuple[int, int]], layout: Layout) -> list[str]:
    """Cells may hold spaces, and a blank cell shows only by the position of the others."""
    width = len(layout.names)
    cells = split_aligned(line, layout.separator)
    tokens = list(TOKEN[layout.separator].finditer(line))
    places = [
        [i for i, (start, end) in enumerate(spans) if token.start() < end and token.end() > start]
        for token in (tokens if len(cells) < width else [])
    ]
    if places and all(len(place) == 1 for place in places):
        placed = {place[0]: cell for place, cell in zip(places, cells, strict=True)}
        if len(placed) == len(cells) and not _is_prose(cells, layout):
            return [placed.get(i, "") for i in range(width)]
    for other in (cells, *(split_aligned(line, separator) for separator in TOKEN)):
        if len(other) == width:
            return other
    if len(cells) > width and width - 1 not in layout.shape.kinds:
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    return cells


def _insert(table: pa.Table, positions: list[int], rows: pa.Table) -> pa.Table:
    added = table.num_rows + np.arange(rows.num_rows)
    order = np.insert(np.arange(table.num_rows), np.array(positions, int), added)
    return pa.concat_tables([table, rows]).take(order)
