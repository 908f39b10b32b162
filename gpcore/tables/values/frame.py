"""The typed frame, and the choices that span its columns."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore import progress
from gpcore.errors import InputError
from gpcore.tables.cells import Cells, in_parallel, is_filled
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Column, Table, column_kind, quoted, unique_names
from gpcore.tables.values.censored import limit_column, with_limits_apart
from gpcore.tables.values.codes import blank_codes
from gpcore.tables.values.columns import read_column
from gpcore.tables.values.date_parts import add_date_column
from gpcore.tables.values.decimal_mark import decimal_notes
from gpcore.tables.values.error_bars import with_error_bars_apart
from gpcore.tables.values.missing_notes import missing_notes
from gpcore.tables.values.time_column import add_time_column, are_times
from gpcore.tables.values.totals import total_notes
from gpcore.tables.values.units import without_unit


def build_table(cells: dict[str, Cells], decimal: str, options: Options) -> Table:
    cells, notes = with_error_bars_apart(cells, options)
    cells, signs, limit_notes = with_limits_apart(cells, options)
    notes += limit_notes
    for name in cells:
        cells[name], unit_notes = without_unit(name, cells[name], options)
        notes += unit_notes
    notes += decimal_notes({name: each.sample for name, each in cells.items()}, decimal, options)
    options = replace(options, decimal=decimal)
    columns = _read_columns(cells, signs, options)
    for name, column in columns.items():
        is_alone = column.values.dtype.kind != "M"  # Dates may go into an added column too.
        notes += [replace(note, columns=[name] if is_alone else []) for note in column.notes]
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    kinds = {name: column_kind(frame[name]) for name in cells}
    texts = {name: cells[name].sample for name in cells if kinds[name] == "text"}
    notes += missing_notes(columns, options) + total_notes(frame, list(texts.values()))
    notes += add_date_column(frame)
    for name, sample in texts.items():
        if name not in options.column_types and are_times(sample):
            notes += add_time_column(frame, name, cells[name].values)
            del kinds[name]  # Given as text, it would not be added again.
    for name, marks in signs.items():
        frame.insert(list(frame).index(name) + 1, limit_column(name), pd.array(marks, dtype="str"))
    if options.row_numbers:
        frame.insert(0, unique_names([*frame, "row"])[-1], np.arange(1.0, len(frame) + 1))
        notes.append(Assumption(f"The added column {quoted(frame.columns[:1])} counts the rows."))
    _check_names(frame, options)
    orders = (column.date_order for column in columns.values() if column.date_order)
    used = replace(options, date_order=options.date_order or next(orders, None), column_types=kinds)
    percents = [name for name, column in columns.items() if column.is_percent]
    return Table(frame, notes, asdict(used), percent_columns=percents)


def _read_columns(
    cells: dict[str, Cells], signs: dict[str, pa.Array], options: Options
) -> dict[str, Column]:
    def read(name: str) -> Column:
        column = read_column(name, cells[name], options)
        if column.values.dtype != float or name in options.keep_codes:
            return column
        if name not in signs:
            return replace(column, codes=blank_codes(column.values))
        is_reading = ~is_filled(signs[name])  # A limit is never a code.
        readings = column.values[is_reading]
        codes = blank_codes(readings)
        column.values[is_reading] = readings
        return replace(column, codes=codes)

    columns: dict[str, Column] = {}
    for name, column in zip(cells, in_parallel(read, cells), strict=True):
        progress.report("Reading the columns", len(columns) / len(cells))
        columns[name] = column
    return _in_one_order(columns, cells, options)


def _in_one_order(
    columns: dict[str, Column], cells: dict[str, Cells], options: Options
) -> dict[str, Column]:
    """A column that shows the order of day and month settles those that do not."""
    proven = {column.date_order for column in columns.values() if column.is_order_proven}
    if len(proven) != 1 or options.date_order:
        return columns
    settled = replace(options, date_order=proven.pop())
    return columns | {
        name: read_column(name, cells[name], settled)
        for name, column in columns.items()
        if column.date_order and not column.is_order_proven
    }


def _check_names(frame: pd.DataFrame, options: Options) -> None:
    if unknown := [n for n in (*options.column_types, *options.keep_codes) if n not in frame]:
        raise InputError(
            f"The options name the column {quoted(map(str, unknown))}, which the table does not "
            f"have. Its columns are {quoted(frame.columns, 10)}."
        )
