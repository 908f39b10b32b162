"""The typed frame, and the choices that span its columns."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables.body.footer import total_notes
from gpcore.tables.cells import MISSING_VALUE, Cells, blank_out, in_parallel
from gpcore.tables.layout.header import unique_names
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, Table, column_kind, counted, quoted
from gpcore.tables.values.codes import find_codes
from gpcore.tables.values.columns import read_column
from gpcore.tables.values.dates import are_clocks, parse_clocks, zone_notes
from gpcore.tables.values.decimal_mark import decimal_notes
from gpcore.tables.values.units import without_unit


def build_table(cells: dict[str, Cells], decimal: str, options: Options) -> Table:
    cells, notes = dict(cells), []
    for name in cells:
        cells[name], unit_notes = without_unit(name, cells[name], options)
        notes += unit_notes
    notes += decimal_notes({name: each.sample for name, each in cells.items()}, decimal, options)
    options = replace(options, decimal=decimal)
    columns = _read_columns(cells, options)
    notes += [note for column in columns.values() for note in column.notes]
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    kinds = {name: column_kind(frame[name]) for name in cells}
    texts = {name: cells[name].sample for name in cells if kinds[name] == "text"}
    notes += _blank_codes(frame, options) + total_notes(frame, list(texts.values()))
    for name, sample in texts.items():
        if name not in options.column_types and are_clocks(sample):
            notes += _add_time_column(frame, name, cells[name].values)
            del kinds[name]  # Given as text, it would not be added again.
    _check_names(frame, options)
    orders = (column.date_order for column in columns.values() if column.date_order)
    used = replace(options, date_order=options.date_order or next(orders, None), column_types=kinds)
    return Table(frame, notes, asdict(used), [])


def _read_columns(cells: dict[str, Cells], options: Options) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, column in in_parallel(lambda n: (n, read_column(n, cells[n], options)), cells):
        progress.report("Reading the columns", len(columns) / len(cells))
        columns[name] = column
    return columns


def _check_names(frame: pd.DataFrame, options: Options) -> None:
    if unknown := [n for n in (*options.column_types, *options.keep_codes) if n not in frame]:
        raise InputError(
            f"The options name the column {quoted(map(str, unknown))}, which the table does not "
            f"have. Its columns are {quoted(frame.columns, 10)}."
        )


def _blank_codes(frame: pd.DataFrame, options: Options) -> list[Assumption]:
    """Replace missing-value codes, with one note for each code."""
    found: dict[float, dict[str, int]] = {}
    for name in frame.columns:
        if column_kind(frame[name]) == "number" and name not in options.keep_codes:
            for code in find_codes(frame[name].to_numpy()):
                found.setdefault(code, {})[name] = (frame[name] == code).sum()
                frame[name] = frame[name].mask(frame[name] == code)
    return [
        Assumption(
            f"The number {code:.12g} was taken as a code for a missing value in "
            f"{quoted(counts, 20)} ({counted(sum(counts.values()), 'cell')}).",
            True,
            options.with_codes_kept(list(counts)),
            f"Keep {code:.12g} as a number",
        )
        for code, counts in found.items()
    ]


def _add_time_column(frame: pd.DataFrame, name: str, cells: pa.Array) -> list[Assumption]:
    """Make times of day usable: joined to the nearest column of whole days, or else as hours."""
    times = parse_clocks(cells)
    if np.isnat(times).all():
        return []
    names = list(frame.columns)
    days = [other for other in names if _holds_whole_days(frame[other])]
    if days and not (times >= np.timedelta64(36, "h")).any():  # No zone gives so late an hour.
        day = min(days, key=lambda other: abs(names.index(other) - names.index(name)))
        added, values = f"{day} {name}", frame[day].to_numpy() + times
        meaning = f"joins {quoted([day])} and {quoted([name])}"
    else:
        added, values = f"{name} (hours)", times / np.timedelta64(1, "h")
        meaning = f"is {quoted([name])} in hours"
    added = unique_names([*names, added])[-1]
    frame[added] = values
    unread = blank_out(cells.filter(np.isnat(times)), MISSING_VALUE).drop_null()[:4].to_pylist()
    gaps = f" It is missing for {quoted(unread)}." if unread else ""
    text = f"The added column {quoted([added])} {meaning}.{gaps}"
    return [Assumption(text, bool(unread)), *zone_notes(name, cells)]


def _holds_whole_days(column: pd.Series) -> bool:
    return column_kind(column) == "date" and column.dt.normalize().equals(column)
