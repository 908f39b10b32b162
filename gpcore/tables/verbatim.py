"""Rows that must come back to the user: each in its place, with its cells as written."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.errors import InputError
from gpcore.tables.body.misfits import EveryLine
from gpcore.tables.body.plan import Plan
from gpcore.tables.body.split import split_body
from gpcore.tables.body.tidy import rejoin_moments
from gpcore.tables.cells import Cells, sample_of_values, trimmed
from gpcore.tables.layout.document import Document
from gpcore.tables.layout.find import Layout
from gpcore.tables.layout.rows import split_rows
from gpcore.tables.layout.shape import is_rule
from gpcore.tables.options import Options
from gpcore.tables.reader import read_table
from gpcore.tables.sources.encoding import decode
from gpcore.tables.sources.files import load, without_padding
from gpcore.tables.sources.parquet import is_parquet, parquet_columns
from gpcore.tables.sources.workbooks import is_workbook, open_workbook
from gpcore.tables.sources.workbooks.text import sheet_text
from gpcore.tables.table import Assumption, Table, counted, quoted, unique_names
from gpcore.tables.values.decimal_mark import choose_decimal
from gpcore.tables.values.frame import build_table


class Written(NamedTuple):
    cells: pd.DataFrame  # Text, with "" for a blank.
    notes: list[Assumption]
    options: Options  # With what the form of the file settles, such as its separator.


def read_verbatim(content: bytes, expected: list[str], options: Options) -> Written:
    """Every row below the header, which is the line with most of the `expected` column names."""
    data = load(content)
    if is_parquet(data):
        names, columns, notes = parquet_columns(data)
        return Written(_as_frame(names, columns), notes, replace(options, decimal="."))
    if not is_workbook(data):
        return _read_lines(decode(without_padding(data), options.encoding)[0], expected, options)
    chosen = read_table(data, sheet=options.sheet)
    text = sheet_text(open_workbook(data), chosen.options["sheet"], guard_decimals=False)
    written = _read_lines(text, expected, replace(options, separator="\t", decimal="."))
    on_sheets = [note for note in chosen.assumptions if "sheet" in (note.alternative or {})]
    return written._replace(notes=on_sheets + written.notes)


def read_like(cells: pd.DataFrame, like: Table, options: Options) -> Table:
    """Text `cells` as values, with the types, date order and decimal mark of the table `like`.

    The `options` override these. No number is taken for a code, as a few rows cannot show one.
    """
    kinds = like.options.get("column_types", {}) | options.column_types
    kinds = {name: kind for name, kind in kinds.items() if name in cells}
    kept = {*like.options.get("keep_codes", ()), *options.keep_codes}
    options = replace(
        options,
        column_types=kinds,
        keep_codes=[name for name in cells if name in kept or kinds.get(name) == "number"],
        date_order=options.date_order or like.options.get("date_order"),
        row_numbers=None,
    )
    texts = {
        name: trimmed(pa.array(column.to_numpy(), pa.string())) for name, column in cells.items()
    }
    columns = {name: Cells(text, sample_of_values(text)) for name, text in texts.items()}
    samples = [column.sample for column in columns.values()]
    decimal = choose_decimal(samples, options, like.options.get("decimal"))
    return build_table(columns, decimal, options)


def _read_lines(text: bytes, expected: list[str], options: Options) -> Written:
    document = Document(text.rstrip(b"\r\n"), options)
    layout = document.layout(options.header_row or _header_row(document, expected))
    if not layout.header_row:
        raise InputError(f"No line of the file names its columns, such as {quoted(expected)}.")
    layout = replace(layout, first_line=_first_row(document, layout))
    misfits = EveryLine()
    body = document.between(layout.first_line, None)
    table = split_body(body, layout, Plan.of_text(len(layout.names)), misfits)
    columns = rejoin_moments(table.columns, layout)
    notes = []
    if misfits.long:
        note = (
            f"The cells of {counted(len(misfits.long), 'line')} do not match the columns, and "
            f"were kept together in the first: {quoted(misfits.long)}."
        )
        notes.append(Assumption(note, ambiguous=True))
    options = replace(options, separator=layout.separator[0])
    return Written(_as_frame(layout.names, columns), notes, options)


def _header_row(document: Document, expected: list[str]) -> int | None:
    """A row of words may look more like a header than the header does."""
    rows, names = split_rows(document.lines, document.separator), set(expected)
    best = max(rows, key=lambda row: len(names.intersection(row.cells)), default=None)
    return best.line if best and names.intersection(best.cells) else None


def _first_row(document: Document, layout: Layout) -> int:
    """The line below the header, past any rule or second line of names."""
    rows = split_rows(document.lines[: layout.first_line], layout.separator)
    below = (row for row in rows if row.line > layout.header_end and not is_rule(row))
    return next((row.line for row in below), layout.first_line)


def _as_frame(names: list[str], columns: list[pa.ChunkedArray]) -> pd.DataFrame:
    texts = [column.cast(pa.string()).fill_null("") for column in columns]
    kept = [i for i, text in enumerate(texts) if names[i] or pc.any(pc.not_equal(text, "")).as_py()]
    unique = unique_names([names[i] for i in kept])
    return pd.DataFrame(
        {name: pd.array(texts[i], dtype="str") for i, name in zip(kept, unique, strict=True)}
    )
