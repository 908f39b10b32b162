"""The columns chosen for a fit, and the rows that can be used."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gpcore.errors import InputError
from gpcore.tables import column_kind

MOST_INPUTS = 100
MOST_CATEGORIES = 1000


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame  # the chosen columns and the usable rows, with their original index
    x: tuple[str, ...]
    y: str
    y_error: str | None
    left_out: dict[str, pd.Index]  # the other rows, by reason

    @classmethod
    def of(
        cls, frame: pd.DataFrame, x: str | Sequence[str], y: str, y_error: str | None = None
    ) -> "Dataset":
        if not isinstance(frame, pd.DataFrame):
            raise InputError("The data must be a DataFrame, such as read_table(path).frame.")
        inputs = tuple(x) if pd.api.types.is_list_like(x) else (x,)
        names = [*inputs, y] if y_error is None else [*inputs, y, y_error]
        if not 0 < len(inputs) <= MOST_INPUTS:
            raise InputError(f"Choose between 1 and {MOST_INPUTS} inputs, not {len(inputs)}.")
        if not all(map(pd.api.types.is_hashable, names)):
            raise InputError("y and y_error each name one column; x names one, or a list of them.")
        if len(set(names)) < len(names):
            raise InputError("A column is chosen twice. Inputs, target and error bars must differ.")
        require_columns(frame, names)

        usable, left_out = np.ones(len(frame), dtype=bool), {}
        for name in names:
            if (missing := frame[name].isna().to_numpy() & usable).any():
                left_out[f"no value for “{name}”"] = frame.index[missing]
                usable &= ~missing
        rows = frame[names] if usable.all() else frame.loc[usable, names]
        dataset = cls(rows, tuple(names[: len(inputs)]), y, y_error, left_out)
        dataset._check()
        return dataset

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def row_counts(self) -> str:
        """How many rows are used, and how many are not, and why."""
        left_out = (f" {len(rows):,} left out: {why}." for why, rows in self.left_out.items())
        return f"{len(self):,} rows.{''.join(left_out)}"

    def _check(self) -> None:
        if len(self) < 2:
            raise InputError(
                f"{'Only one row has' if len(self) else 'No row has'} a value in every chosen "
                "column; a fit needs two or more. Choose other columns, or add rows."
            )
        for name, column in self.frame.items():
            kind = column_kind(column)
            if column.dtype.kind == "m" or isinstance(column.dtype, pd.PeriodDtype):
                raise InputError(
                    f"“{name}” holds durations or periods. Convert it first, with "
                    ".dt.total_seconds() or .dt.to_timestamp()."
                )
            if name not in self.x and kind != "number":
                raise InputError(f"“{name}” holds {kind} values. Choose a column of numbers.")
            if kind == "number":
                _check_finite(column)
            if kind == "text" and column.nunique() > MOST_CATEGORIES:
                raise InputError(
                    f"“{name}” has {column.nunique():,} different texts; an input may have "
                    f"{MOST_CATEGORIES:,}. Choose another column."
                )
            if name == self.y_error:
                if len(negative := column[column < 0]):
                    raise InputError(
                        f"“{name}” holds negative values, such as {negative.iloc[0]:g}; an error "
                        "bar is one sd. Correct them, or filter them out."
                    )
            elif not varies(column):
                raise InputError(
                    f"“{name}” does not vary: every row holds {column.iloc[0]}. "
                    "Choose another column."
                )


def _check_finite(column: pd.Series) -> None:
    if (unusable := ~(np.abs(column.to_numpy(float)) < 1e150)).any():
        first = int(unusable.argmax())
        raise InputError(
            f"“{column.name}” holds {unusable.sum():,} infinite or enormous values, the first "
            f"({column.iloc[first]}) in usable row {first + 1:,}. Remove them, or blank them."
        )


def varies(column: pd.Series) -> bool:
    """Whether the values differ by more than rounding error."""
    if column_kind(column) == "number":
        low, high = float(column.min()), float(column.max())
        return high - low > 1e-15 * max(abs(low), abs(high), 1e-135)
    values = column.dropna()
    return len(values) > 0 and bool((values != values.iloc[0]).any())


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    for name in names:
        if (count := list(frame.columns).count(name)) != 1:
            known = ", ".join(f"“{column}”" for column in frame.columns[:30])
            problem = "Several columns are" if count else "No column is"
            raise InputError(f"{problem} named “{name}”. The columns are: {known}.")
