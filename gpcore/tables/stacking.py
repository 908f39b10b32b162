"""Several columns of one measurement, such as wells or sensors, stacked into one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gpcore.errors import InputError
from gpcore.tables.limits import MAX_CELLS, MAX_ROWS
from gpcore.tables.table import Assumption, Table, column_kind, quoted
from gpcore.tables.values.censored import limit_column
from gpcore.tables.values.error_bars import error_column


def stacked(table: Table, names: list[str]) -> Table:
    """The rows of the first of `names`, then of the second, and so on. Other columns repeat."""
    wide = table.frame
    _check_choice(wide, names)
    limits, errors = (list(map(beside, names)) for beside in (limit_column, error_column))
    marked = [name for name in limits if name in wide and _holds_signs(wide[name])]
    if not all(n in wide and n not in names and column_kind(wide[n]) == "number" for n in errors):
        errors = []  # Rows without an error bar would be lost to a fit.
    kept = wide.drop(columns=[*names, *marked, *errors])
    _check_size(len(wide) * len(names), kept.shape[1] + 2)

    source, value = _free_name("source", wide), _free_name("value", wide)
    frame = kept.take(np.tile(np.arange(len(wide)), len(names))).reset_index(drop=True)
    frame[source] = pd.array(names, dtype="str").repeat(len(wide))
    frame[value] = _end_to_end(wide, names)
    if marked:
        blank = pd.Series(index=wide.index, dtype="str")
        signs = [wide[name] if name in marked else blank for name in limits]
        frame[limit_column(value)] = pd.concat(signs, ignore_index=True)
    if errors:
        frame[error_column(value)] = _end_to_end(wide, errors)

    notes = [
        replace(note, columns=[value if name in names else name for name in note.columns])
        for note in table.assumptions
    ]
    text = (
        f"The columns {quoted(names)} were stacked into {quoted([value])}, and "
        f"{quoted([source])} names the one that each row came from."
    )
    percents = [name for name in table.percent_columns if name in kept]
    percents += [value] * set(names).issubset(table.percent_columns)
    return replace(
        table,
        frame=frame,
        assumptions=[*notes, Assumption(text)],
        percent_columns=percents,
        stacked=[source, value],
    )


def _check_choice(frame: pd.DataFrame, names: list[str]) -> None:
    if unknown := [name for name in names if name not in frame]:
        raise InputError(
            f"There is no column {quoted(unknown)} to stack. "
            f"The columns are {quoted(frame.columns, 10)}."
        )
    if len(set(names)) < max(len(names), 2):
        raise InputError("Stacking needs two or more columns, each named once.")
    for name in names:
        if (kind := column_kind(frame[name])) != "number" and frame[name].notna().any():
            raise InputError(
                f"Only numbers can be stacked, and {quoted([name])} holds {kind} values. "
                "Leave it out, or read it as numbers."
            )


def _check_size(rows: int, columns: int) -> None:
    for count, limit, what in (rows, MAX_ROWS, "rows"), (rows * columns, MAX_CELLS, "cells"):
        if count > limit:
            raise InputError(
                f"Stacking would make {count:,} {what}, and the limit is {limit:,}. "
                "Stack fewer columns."
            )


def _holds_signs(column: pd.Series) -> bool:
    return column_kind(column) == "text" and bool(column.dropna().isin(["<", ">"]).all())


def _free_name(stem: str, frame: pd.DataFrame) -> str:
    """One that no column has, nor would take for its limits or its error bars."""
    name, number = stem, 1
    while any(each in frame for each in (name, limit_column(name), error_column(name))):
        number += 1
        name = f"{stem} ({number})"
    return name


def _end_to_end(frame: pd.DataFrame, names: list[str]) -> np.ndarray:
    return np.concatenate([frame[name].to_numpy(float, na_value=np.nan) for name in names])
