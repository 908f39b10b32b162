"""`read_table`: bytes to text, text to a layout, the body to cells, and cells to typed columns."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables.body.misfits import Misfits
from gpcore.tables.body.plan import Plan, plan_body, sample_columns
from gpcore.tables.body.split import split_body, trimmed_columns
from gpcore.tables.body.tidy import name_columns, tidy
from gpcore.tables.cells import sample_as_text
from gpcore.tables.layout.document import Document
from gpcore.tables.options import FORGET_COLUMNS, Options, parse_options
from gpcore.tables.sources.encoding import decode
from gpcore.tables.sources.files import load, without_padding
from gpcore.tables.sources.parquet import is_parquet, parquet_columns
from gpcore.tables.sources.workbooks import is_workbook, open_workbook
from gpcore.tables.sources.workbooks.text import sheet_text
from gpcore.tables.stacking import stacked
from gpcore.tables.table import Assumption, Table, quoted
from gpcore.tables.values.decimal_mark import choose_decimal
from gpcore.tables.values.frame import build_table

_TASK = "Reading the file"
_FEW_ROWS = 10
_GARBLED = r"[^\0-\x7f]{3}|[ÂÃ][^\0-\x7f]"  # Another alphabet, or UTF-8, read as Windows-1252.


def read_table(source: str | Path | bytes, **options: Any) -> Table:
    """Read text, a workbook (.xlsx, .xls, .ods) or Parquet, gzipped or not.

    Args:
        source: a path, or the file's bytes.
        options: overrides of what the reader would decide: `sheet`, `separator`, `decimal`,
            `header_row`, `encoding`, `date_order`, `column_types`, `keep_codes` and `keep_footer`.
            `row_numbers` adds a column that counts the rows. `stack` lists columns of one
            measurement, which become a column of values and one that names their source.
            docs/reading-files.md gives the values of each.
    """
    given = parse_options(options)
    table = _read(source, given)
    return stacked(table, given.stack) if given.stack else table


def _read(source: str | Path | bytes, given: Options) -> Table:
    data = load(source)
    if is_workbook(data):
        return _read_workbook(data, given)
    if is_parquet(data):
        return _read_parquet(data, given)
    text, encoding = decode(without_padding(data), given.encoding)
    del data
    table = _read_text(text, replace(given, encoding=encoding, sheet=None))
    if given.encoding or encoding.startswith("utf"):
        return table
    note = "The text was read as Windows-1252. If letters look wrong, choose another encoding."
    is_garbled = any(re.search(_GARBLED, name) for name in table.frame)
    return _with_notes(table, [Assumption(note, is_garbled)])


def _read_text(text: bytes, options: Options) -> Table:
    document = Document(text, options)
    layout = document.layout(options.header_row)
    body = document.between(layout.first_line, layout.last_line)
    options = replace(options, separator=layout.separator[0], header_row=layout.header_row)
    samples = sample_columns(body, layout)
    decimal = choose_decimal(samples, options)
    # A column that the user has typed may need its text.
    plan = Plan.of_text(len(samples)) if options.column_types else plan_body(samples, decimal)
    progress.report(_TASK, 0.1)
    misfits = Misfits()
    columns = trimmed_columns(split_body(body, layout, plan, misfits))
    omissions = misfits.omissions(layout)
    progress.report(_TASK, 0.5)
    columns = tidy(columns, layout, options.keep_footer or options.header_row == 0, omissions)
    cells, name_notes = name_columns(columns, samples, layout.names)
    with progress.stage(_TASK, 0.6, 1):
        table = build_table(cells, decimal, options)
    table = replace(table, dropped=omissions.dropped)
    return _with_notes(table, layout.notes + omissions.notes + name_notes)


def _read_parquet(data: bytes, options: Options) -> Table:
    names, columns, notes = parquet_columns(data)
    if options.column_types:  # A column that the user has typed may need its text.
        columns = [column.cast(pa.string()) for column in columns]
    columns = trimmed_columns(pa.table(columns, names))
    cells, name_notes = name_columns(columns, list(map(sample_as_text, columns)), names)
    options = replace(options, sheet=None, separator=None, header_row=None, encoding=None)
    return _with_notes(build_table(cells, options.decimal or ".", options), notes + name_notes)


def _read_workbook(data: bytes, options: Options) -> Table:
    """The sheet given; or the first that holds a table of numbers; or else the largest."""
    workbook = open_workbook(data)
    sheets = workbook.sheets
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(f"There is no sheet {options.sheet!r}. Choose from {quoted(sheets, 20)}.")
    tables, errors = [], []
    for sheet in sheets if options.sheet is None else [options.sheet]:
        chosen = replace(options, sheet=sheet, separator="\t", encoding=None)
        try:
            tables.append(_read_text(sheet_text(workbook, sheet), chosen))
        except InputError as error:
            errors.append(f"Sheet {quoted([sheet])}: {error}")
            continue
        if _holds_numbers(tables[-1]):
            break
    if not tables:
        cause = errors[0] if errors else "The workbook has no sheets. Check the export."
        others = [sheet for sheet in sheets if options.sheet not in (None, sheet)]
        raise InputError(f"{cause} The workbook also has {quoted(others)}." if others else cause)
    table = max(tables, key=lambda table: (_holds_numbers(table), table.frame.size))
    table = replace(table, sheets=sheets, options=table.options | {"separator": None})
    others = [sheet for sheet in sheets if sheet != table.options["sheet"]]
    if not others:
        return table
    text = f"Read the sheet {quoted([table.options['sheet']])}, and not {quoted(others)}."
    other = {"sheet": others[0], "header_row": None, **FORGET_COLUMNS}
    may_be_a_cover = options.sheet is None and len(table.frame) < _FEW_ROWS
    note = Assumption(text, may_be_a_cover, other, f"Read {quoted(others[:1])}")
    return _with_notes(table, [note])


def _holds_numbers(table: Table) -> bool:
    """A few labels with one number each are a cover sheet."""
    (rows, columns), kinds = table.frame.shape, list(table.options["column_types"].values())
    is_cover = rows < _FEW_ROWS and kinds.count("text") == len(kinds) - 1
    return rows > 2 and columns > 1 and "number" in kinds and not is_cover


def _with_notes(table: Table, notes: list[Assumption]) -> Table:
    return replace(table, assumptions=notes + table.assumptions)
