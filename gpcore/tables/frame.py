"""The typed frame, and the choices that span its columns."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore.errors import InputError
from gpcore.tables.cells import MISSING_VALUE, blank_out, count, matches, spread_sample
from gpcore.tables.columns import read_column
from gpcore.tables.dates import are_clocks, parse_clocks, zone_notes
from gpcore.tables.layout import unique_names
from gpcore.tables.numbers import decimal_votes
from gpcore.tables.options import Options
from gpcore.tables.table import Assumption, Table, column_kind, quoted


def build_table(cells: dict[str, pa.Array], options: Options) -> Table:
    samples = {name: spread_sample(column, 300) for name, column in cells.items()}
    decimal, notes = _choose_decimal(samples, options)
    options = replace(options, decimal=decimal)
    columns = {name: read_column(name, column, options) for name, column in cells.items()}
    notes += [note for column in columns.values() for note in column.notes]
    values = {name: column.values for name, column in columns.items()}
    frame = pd.DataFrame(values, copy=False).copy()  # The copy makes Arrow's memory writable.
    orders = (column.date_order for column in columns.values() if column.date_order)
    used = replace(
        options,
        date_order=options.date_order or next(orders, None),
        column_types={name: column_kind(frame[name]) for name in cells},
    )
    for name, kind in used.column_types.items():
        if kind == "text" and are_clocks(blank_out(samples[name], MISSING_VALUE).drop_null()):
            notes += _add_time_column(frame, name, cells[name])
    if unknown := [n for n in (*options.column_types, *options.keep_codes) if n not in frame]:
        raise InputError(
            f"The options name the column {quoted(map(str, unknown))}, which the table does not "
            f"have. Its columns are {quoted(frame.columns, 10)}."
        )
    return Table(frame, notes, asdict(used), [])


def _choose_decimal(samples: dict[str, pa.Array], options: Options) -> tuple[str, list[Assumption]]:
    """The mark for columns that show none: that of the other columns, or else the usual one."""
    votes = {name: decimal_votes(sample) for name, sample in samples.items()}
    points, commas = (sum(vote[i] for vote in votes.values()) for i in (0, 1))
    undecided = {name: v[2][0].as_py() for name, v in votes.items() if len(v[2]) and v[0] == v[1]}
    # Semicolons are how a spreadsheet makes room for decimal commas.
    by_custom = options.separator == ";" and any("," in cell for cell in undecided.values())
    decimal = options.decimal or ("," if commas > points or (by_custom and not points) else ".")
    notes = [Assumption("Commas in numbers were read as decimal marks.")] if commas else []
    for name, cell in undecided.items():
        looks_grouped = options.separator != "," and count(matches(samples[name], r"-?[1-9]\d\d"))
        is_doubtful = "," in cell or options.separator == ";" or bool(looks_grouped)
        is_settled = bool(options.decimal) or bool(points) != bool(commas)
        if decimal not in cell or (is_doubtful and not (is_settled and decimal == ".")):
            roles = ["a decimal mark", "a thousands separator"][:: 1 if decimal in cell else -1]
            text = f"In {quoted([name])}, the mark in {cell} was read as {roles[0]}."
            other = {"decimal": "." if decimal == "," else ","}
            notes.append(Assumption(text, not is_settled, other, f"Read it as {roles[1]}"))
    return decimal, notes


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
