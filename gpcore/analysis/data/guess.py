"""A first guess at which columns of a table to fit."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import require_columns, require_frame, varies
from gpcore.analysis.data.outcomes import is_yes_or_no
from gpcore.analysis.data.roles import Roles
from gpcore.errors import InputError
from gpcore.tables import column_kind, date_part_columns, limit_column

_ERROR_NAME = re.compile(
    r"(?<![a-z])err|error|err$|sigma|uncert|±|(\b|_)(sd|std|se|sem)(\b|_)", re.IGNORECASE
)
_SIZE_NAMES = {
    "trials": re.compile(r"(?i)n|(n[._ ]?)?(trials|total|tested|attempts|tries)|out[._ ]?of"),
    "exposure": re.compile(
        r"(?i)exposure|(person|patient|p)[-._ ]?(years|days|time)|.*at[._ ]risk"
    ),
}
_LABEL_NAME = re.compile(r"(?i)row[._ ]?(names?|number)|(.*[._ ])?id|unnamed: 0")
_CLOCK_NAME = re.compile(r"(.*) \((hours|minutes)\)")


def guess(frame: pd.DataFrame, x: str | Sequence[str] | None = None, y: str | None = None) -> Roles:
    """The likely roles of the columns of `frame`, given any inputs `x` or target `y` that is known.

    In a series, it is the first measured column against time. Otherwise it is the last, against the
    column that tracks it best. A last column of yes or no is the target, unless it is like a flag.
    """
    require_frame(frame)
    inputs: Any = () if x is None else tuple(x) if pd.api.types.is_list_like(x) else (x,)
    require_columns(
        frame, [*frame.columns[frame.columns.duplicated()], *inputs, *([] if y is None else [y])]
    )
    if len(frame) < 2:
        raise InputError(
            f"The table has {'one row' if len(frame) else 'no rows'}; a fit needs two or more."
        )
    marks = {limit_column(name) for name in frame}
    kinds = {name: column_kind(column) for name, column in frame.items() if name not in marks}
    if len(kinds) < 2:
        raise InputError(
            "The table has one column; a fit needs an input and a target. If it has more, "
            "set the separator on the Data page."
        )
    sample = frame.iloc[:: 1 + len(frame) // 5000]
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    # A column of times is text, and the reader adds it again as a number.
    clocks = [n for n in numbers if (m := _CLOCK_NAME.fullmatch(str(n))) and m[1] in kinds]
    axes = clocks + [name for name in numbers[:1] if _is_time_axis(sample[name])]
    errors = {name: after for name, after in pairwise(numbers) if _is_error_bar(frame[after])}
    if y is None:
        free = {name: kind for name, kind in kinds.items() if name not in inputs}
        places = [*axes, *date_part_columns(sample), *filter(_is_label, numbers)]
        is_series = bool(axes) or "date" in kinds.values()
        y = _target(frame, sample, free, places, errors, is_series)
    others = [name for name in kinds if name != y and name not in inputs]
    size = _size_role(frame, y, others) if inputs or len(others) > 1 else {}
    if not inputs:
        target = sample[y] if y in numbers else sample[y].astype("category").cat.codes
        others = [name for name in others if name not in size.values()]
        inputs = (max(others, key=lambda name: _input_rank(sample[name], target, name in axes)),)
    return Roles(inputs, y, None if size or errors.get(y) in inputs else errors.get(y), **size)


def _target(
    frame: pd.DataFrame,
    sample: pd.DataFrame,
    kinds: Mapping[str, str],
    places: list[str],
    errors: Mapping[str, str],
    is_series: bool,
) -> str:
    """Among the columns in `kinds`. Those in `places` say when or which, and measure nothing.

    `errors` gives the error bars of the columns that have them.
    """
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    measured = [name for name in list(kinds)[:-1] if name in numbers and name not in places]
    for last in list(kinds)[-1:]:
        # Beside several measurements, a closing 0 or 1 is as likely a flag. So is any, in a series.
        most = 0 if is_series else 1 if last in numbers else len(kinds)
        if len(measured) <= most and is_yes_or_no(sample[last]):
            return last
    if not numbers:
        raise InputError(
            "No column holds numbers to fit. If one should, set the separator, the decimal mark or "
            "its type on the Data page."
        )
    # Fewer distinct values than this suggest a setting, a group or a part of a date.
    variety = 5 if len(numbers) == 2 else 40 if is_series else 20

    def rank(name: str) -> tuple:
        is_axis = name in places or _is_time_axis(sample[name])
        return *_measurement_rank(frame[name], sample[name], is_axis, variety), name in errors

    first, *runners_up = sorted(numbers if is_series else reversed(numbers), key=rank, reverse=True)
    is_size = frame.shape[1] > 2 and runners_up and _size_role(frame, runners_up[0], [first])
    return runners_up[0] if is_size else first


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


def _is_label(name: object) -> bool:
    return bool(_LABEL_NAME.fullmatch(str(name)))


def _is_time_axis(column: pd.Series) -> bool:
    is_named = re.search(r"(?i)time|year|date|^(t|yr|yyyy|jd|mjd)\b", str(column.name))
    return bool(is_named) and column.dropna().is_monotonic_increasing


def _is_error_bar(column: pd.Series) -> bool:
    is_named = bool(_ERROR_NAME.search(str(column.name)))
    return is_named and bool((column > 0).mean() >= 0.8 and not (column <= 0).any())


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
    is_counter = column.iloc[:2].tolist() in ([0, 1], [1, 2]) and _is_grid(column)
    is_row_number = is_counter or _is_label(column.name)
    is_time = column.is_monotonic_increasing and column.nunique() > len(column) / 2
    if is_axis or (is_time and not is_row_number):
        return 4, is_time
    return 3, both.mean() > 0.7, not is_row_number, abs(column.rank().corr(target.rank()))
