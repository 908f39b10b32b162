"""`read_table`: bytes to text, text to a layout, the body to cells, and cells to typed columns."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpcore.errors import InputError
from gpcore.tables.body import split_body
from gpcore.tables.dialect import choose_separator
from gpcore.tables.frame import build_table
from gpcore.tables.layout import find_layout
from gpcore.tables.options import FORGET_COLUMNS, Options, parse_options
from gpcore.tables.source import decode, load_bytes
from gpcore.tables.table import Assumption, Table, quoted
from gpcore.tables.tidy import tidy
from gpcore.tables.workbook import is_workbook, open_workbook, sheet_names, sheet_text

_SAMPLE_LINES = 2000
_SAMPLE_BYTES = 1 << 20


def read_table(source: str | Path | bytes, **options: Any) -> Table:
    """Read a text file or an .xlsx workbook, given as a path or as bytes.

    The options override what the reader would decide: `sheet`, `separator`, `decimal`,
    `header_row`, `encoding`, `date_order`, `column_types` and `keep_codes`.
    """
    given = parse_options(options)
    data = load_bytes(source)
    if is_workbook(data):
        return _read_workbook(data, given)
    text, encoding = decode(data, given.encoding)
    del data
    table = _read_text(text, replace(given, encoding=encoding, sheet=None))
    if given.encoding or encoding.startswith("utf"):
        return table
    note = "The text was read as Windows-1252. If letters look wrong, choose another encoding."
    return _with_notes(table, [Assumption(note)])


def _read_text(text: bytes, options: Options) -> Table:
    if not re.search(rb'[^\s,;|"]', text):
        raise InputError("The file is empty. Check that the export finished, and try again.")
    lines = _sample(text, options.header_row or 0)
    layout = find_layout(lines, choose_separator(lines, options.separator), options.header_row)
    start = sum(len(line.encode()) + 1 for line in lines[: layout.first_line - 1])
    columns, body_notes = split_body(memoryview(text)[start:], layout)
    cells, tidy_notes = tidy(columns, layout)
    del columns
    table = build_table(
        cells, replace(options, separator=layout.separator[0], header_row=layout.header_row)
    )
    return _with_notes(table, layout.notes + body_notes + tidy_notes)


def _sample(text: bytes, header_row: int) -> list[str]:
    """The first whole lines, reaching well past a header row that was given."""
    size = _SAMPLE_BYTES + 200 * min(header_row, 100_000)
    lines = text[:size].split(b"\n", min(_SAMPLE_LINES + header_row, size))
    if len(lines) > 1 and (len(text) > size or b"\n" in lines[-1]):
        lines.pop()
    return [line.decode(errors="ignore") for line in lines]


def _read_workbook(data: bytes, options: Options) -> Table:
    """The sheet given; or the first that holds a table of numbers; or else the largest."""
    workbook = open_workbook(data)
    sheets = sheet_names(workbook)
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
        raise InputError(errors[0] if errors else "The workbook has no sheets. Check the export.")
    table = max(tables, key=lambda table: (_holds_numbers(table), table.frame.size))
    table = replace(table, sheets=sheets, options=table.options | {"separator": None})
    others = [sheet for sheet in sheets if sheet != table.options["sheet"]]
    if options.sheet is not None or not others:
        return table
    text = f"Read the sheet {quoted([table.options['sheet']])}, and not {quoted(others)}."
    other = {"sheet": others[0], "header_row": None, **FORGET_COLUMNS}
    return _with_notes(table, [Assumption(text, False, other, f"Read {quoted(others[:1])}")])


def _holds_numbers(table: Table) -> bool:
    rows, columns = table.frame.shape
    return rows > 2 and columns > 1 and "number" in table.options["column_types"].values()


def _with_notes(table: Table, notes: list[Assumption]) -> Table:
    return replace(table, assumptions=notes + table.assumptions)
