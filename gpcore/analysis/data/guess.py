"""A first guess at which columns of a table to fit."""

import re
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import varies
from gpcore.analysis.data.outcomes import is_yes_or_no
from gpcore.analysis.data.selection import Selection
from gpcore.errors import InputError
from gpcore.tables import column_kind, limit_column

_ERROR_NAME = re.compile(
    r"(?<![a-z])err|error|err$|sigma|uncert|±|(\b|_)(sd|std|se|sem)(\b|_)", re.IGNORECASE
)
_SIZE_NAMES = {
    "trials": re.compile(r"(?i)n|(n[._ ]?)?(trials|total|tested|attempts|tries)|out[._ ]?of"),
    "exposure": re.compile(
        r"(?i)exposure|(person|patient|p)[-._ ]?(years|days|time)|.*at[._ ]risk"
    ),
}
_CLOCK_NAME = re.compile(r".* \((hours|minutes)\)")


def guess_selection(frame: pd.DataFrame) -> Selection:
    """In a series, the first measured column against time. Otherwise the last, against the column
    that tracks it best. A last column of yes or no is the target, unless it looks like a flag.
    """
    if len(frame) < 2:
        raise InputError(
            f"The table has {'one row' if len(frame) else 'no rows'}; a fit needs two or more."
        )
    marks = {limit_column(name) for name in frame}
    kinds = {name: column_kind(column) for name, column in frame.items() if name not in marks}
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    last = list(kinds)[-1]
    if not numbers and not is_yes_or_no(frame[last]):
        raise InputError(
            "No column holds numbers. If one should, set the separator, the decimal mark or "
            "its type on the Data page."
        )
    if len(kinds) < 2:
        raise InputError(
            "The table has one column; a fit needs an input and a target. If it has more, "
            "set the separator on the Data page."
        )
    sample = frame.iloc[:: 1 + len(frame) // 5000]
    # A column of times is text, and the reader adds it again as a number.
    clocks = [n for n in numbers if _CLOCK_NAME.fullmatch(n) and n.rsplit(" ", 1)[0] in kinds]
    axes = clocks + [name for name in numbers[:1] if _is_time_axis(sample[name])]
    is_series = bool(axes) or "date" in kinds.values()
    errors = {name: after for name, after in pairwise(numbers) if _is_error_bar(frame[after])}
    # Fewer distinct values than this suggest a setting, a group or a part of a date.
    variety = 5 if len(numbers) == 2 else 40 if is_series else 20

    def target_rank(name: str) -> tuple:
        is_axis = name in clocks or _is_time_axis(sample[name])
        return *_measurement_rank(frame[name], sample[name], is_axis, variety), name in errors

    measured = [name for name in numbers if name != last and name not in axes]
    # Beside several measurements, a closing 0 or 1 is as likely a flag. So is any, in a series.
    most = 0 if is_series else 1 if last in numbers else len(kinds)
    if len(measured) <= most and is_yes_or_no(sample[last]):
        y, target = last, sample[last].astype("category").cat.codes
    else:
        first, *runners_up = sorted(
            numbers if is_series else reversed(numbers), key=target_rank, reverse=True
        )
        is_size = len(kinds) > 2 and runners_up and _size_role(frame, runners_up[0], [first])
        y = runners_up[0] if is_size else first
        target = sample[y]
    others = [name for name in kinds if name != y]
    size = _size_role(frame, y, others) if len(others) > 1 else {}
    others = [name for name in others if name not in size.values()]
    x = max(others, key=lambda name: _input_rank(sample[name], target, name in axes))
    return Selection((x,), y, errors.get(y) if errors.get(y) != x and not size else None, **size)


def _size_role(frame: pd.DataFrame, y: str, others: list[str]) -> dict[str, Any]:
    """The column of trials or exposure behind counts y, if its name and its values both say so."""

    def is_counts(column: pd.Series) -> bool:
        return column_kind(column) == "number" and not ((column < 0) | (column % 1 > 0)).any()

    for (role, pattern), name in product(_SIZE_NAMES.items(), others):
        if not pattern.fullmatch(str(name)) or column_kind(size := frame[name]) != "number":
            continue
        is_counted = is_counts(frame[y]) and frame[y].max() > 1 and size.min() >= 0
        if is_counted and (role == "exposure" or (is_counts(size) and not (frame[y] > size).any())):
            return {role: name}
    return {}


def _is_time_axis(column: pd.Series) -> bool:
    is_named = re.search(r"(?i)time|year|date|^(t|yr|yyyy|jd|mjd)\b", str(column.name))
    return bool(is_named) and column.dropna().is_monotonic_increasing


def _is_error_bar(column: pd.Series) -> bool:
    return bool(_ERROR_NAME.search(str(column.name))) and bool((column > 0).all())


def _is_grid(column: pd.Series) -> bool:
    steps = np.diff(column.to_numpy(float)[:1000].clip(-1e150, 1e150))
    return bool(np.allclose(steps, steps[:1], rtol=1e-6, atol=0))


def _measurement_rank(column: pd.Series, sample: pd.Series, is_axis: bool, variety: int) -> tuple:
    return (
        varies(column),
        not is_axis,
        not _ERROR_NAME.search(str(column.name)) or (sample < 0).mean() > 0.1,
        sample.notna().mean() > 0.7,
        len(column) < 4 or not _is_grid(column),
        sample.nunique() >= min(variety, len(sample) / 2),
    )


def _input_rank(column: pd.Series, target: pd.Series, is_axis: bool) -> tuple:
    both = column.notna() & target.notna()
    column, target, kind = column[both], target[both], column_kind(column)
    if not varies(column):
        return (0,)
    if kind == "text":
        return 1, -column.nunique()
    if kind == "date":
        return 5, column.nunique()
    if _is_error_bar(column) or not varies(target):
        return (2,)
    is_row_number = column.iloc[:2].tolist() in ([0, 1], [1, 2]) and _is_grid(column)
    is_time = column.is_monotonic_increasing and column.nunique() > len(column) / 2
    if is_axis or (is_time and not is_row_number):
        return 4, is_time
    return 3, both.mean() > 0.7, not is_row_number, abs(column.rank().corr(target.rank()))
