"""The typed frame, and the choices that span its columns."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables.cells import Cells, in_parallel
from gpcore.tables.codes import find_codes
from gpcore.tables.columns import Column, read_column
from gpcore.tables.dates import are_clocks, parse_clocks, zone_notes
from gpcore.tables.decimal_mark import decimal_notes
from gpcore.tables.header import unique_names
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Table, column_kind, counted, quoted


def build_table(cells: dict[str, Cells], decimal: str, options: Options) -> Table:
    notes = decimal_notes({name: column.sample for name, column in cells.items()}, decimal, options)
    options = replace(options, decimal=decimal)
    columns: dict[str, Column] = {}
    for name, column in in_parallel(lambda n: (n, read_column(n, cells[n], options)), cells):
        progress.report("Reading the columns", len(columns) / len(cells))
        columns[name] = column
    notes += [note for column in columns.values() for note in column.notes]
    values = {name: column.values for name, column in columns.items()}
    frame = pd.DataFrame(values, copy=False)
    orders = (column.date_order for column in columns.values() if column.date_order)
    used = replace(
        options,
        date_order=options.date_order or next(orders, None),
        column_types={name: column_kind(frame[name]) for name in cells},
    )
    notes += _blank_codes(frame, options)
    for name, kind in used.column_types.items():
        if kind == "text" and are_clocks(cells[name].sample):
            notes += _add_time_column(frame, name, cells[name].values)
    if unknown := [n for n in (*options.column_types, *options.keep_codes) if n not in frame]:
        raise InputError(
            f"The options name the column {quoted(map(str, unknown))}, which the table does not "
            f"have. Its columns are {quoted(frame.columns, 10)}."
        )
    return Table(frame, notes, asdict(used), [])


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
    if days:
        day = min(days, key=lambda other: abs(names.index(other) - names.index(name)))
        added, values = f"{day} {name}", frame[day].to_numpy() + times
        meaning = f"joins {quoted([day])} and {quoted([name])}"
    else:
        added, values = f"{name} (hours)", times / np.timedelta64(1, "h")
        meaning = f"is {quoted([name])} in hours since midnight"
    added = unique_names([*names, added])[-1]
    frame[added] = values
    return [Assumption(f"The added column {quoted([added])} {meaning}."), *zone_notes(name, cells)]


def _holds_whole_days(column: pd.Series) -> bool:
    return column_kind(column) == "date" and column.dt.normalize().equals(column)
