"""Runs that are added to a table, a round at a time."""

from collections.abc import Iterable
from itertools import chain, count

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import as_labels, require_frame
from gpcore.analysis.data.encoding import Rows, as_frame
from gpcore.errors import InputError
from gpcore.tables import column_kind


def add_round(frame: pd.DataFrame, runs: Rows) -> pd.DataFrame:
    """`frame`, then `runs`, whose column "round" holds the next number.

    A column that only one of the two has is blank in the other's rows.

    Args:
        frame: the runs so far, which keep their labels. If it has no such column, they are round 1.
        runs: the new ones, as a DataFrame or a list for each column.
    """
    require_frame(frame)
    runs, name = as_frame(runs), round_column(frame)
    if name not in frame:
        frame = frame.assign(**{name: 1})
    if name not in runs:
        runs = runs.assign(**{name: int(frame[name].max()) + 1})
    runs = pd.DataFrame({n: _like(frame[n], new) if n in frame else new for n, new in runs.items()})
    start = int(frame.index.max()) + 1 if frame.index.dtype.kind == "i" else len(frame)
    return pd.concat([frame, runs.set_axis(pd.RangeIndex(start, start + len(runs)))])


def with_rounds(frame: pd.DataFrame, rounds: Iterable[Rows]) -> pd.DataFrame:
    for runs in rounds:
        frame = add_round(frame, runs)
    return frame


def without_rounds(frame: pd.DataFrame, rounds: Iterable[Rows]) -> pd.DataFrame:
    """The rows to which `with_rounds` added. They keep any columns that they gained."""
    added = sum(len(as_frame(runs)) for runs in rounds)
    return frame.iloc[:-added] if added else frame


def round_column(frame: pd.DataFrame) -> str:
    """The column that numbers the rounds, or a free name for one."""

    def is_free_or_counts(name: str) -> bool:
        if name not in frame:
            return True
        return column_kind(frame[name]) == "number" and bool((frame[name] % 1 == 0).all())

    names = chain(["Round"] * ("Round" in frame), ["round"], (f"round ({n})" for n in count(2)))
    return next(filter(is_free_or_counts, names))


def _like(old: pd.Series, new: pd.Series) -> pd.Series:
    """`new` with the type of `old`, so that the joined column keeps it."""
    kind = column_kind(old)
    if kind == "text":
        return as_labels(new).astype("str").where(new.notna())
    try:
        if kind == "number":
            numbers = pd.to_numeric(new).astype(float)
            is_whole = (
                old.dtype.kind in "iu" and ((numbers % 1 == 0) & (abs(numbers) < 2**53)).all()
            )
            return numbers.astype(np.int64) if is_whole else numbers
        dates = pd.to_datetime(new, utc=True, format="ISO8601")
    except TypeError, ValueError:
        raise InputError(f"The added runs must hold {kind}s in “{old.name}”.") from None
    return dates.dt.tz_convert(getattr(old.dtype, "tz", None)).dt.as_unit("us")
