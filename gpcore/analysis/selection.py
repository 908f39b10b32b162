"""Which columns and rows of a table to fit, with a first guess at the columns."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.dataset import Dataset, require_columns, varies
from gpcore.errors import InputError
from gpcore.tables import column_kind

_ERROR_NAME = re.compile(r"err|sigma|uncert|(\b|_)(sd|std|se|sem)(\b|_)", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    x: tuple[str, ...]
    y: str
    y_error: str | None = None
    # By column: the texts to keep, or the least and greatest value (ISO text for dates).
    filters: dict[str, list[Any]] = field(default_factory=dict)

    def dataset(self, frame: pd.DataFrame) -> Dataset:
        require_columns(frame, list(self.filters))
        left_out = {}
        for name, wanted in self.filters.items():
            column = frame[name]
            keep = column.isin(wanted) if column_kind(column) == "text" else column.between(*wanted)
            if not keep.any():
                raise InputError(f"The filter on “{name}” leaves no rows. Widen it.")
            if not keep.all():
                left_out[f"the filter on “{name}”"] = frame.index[~keep]
                frame = frame[keep]
        dataset = Dataset.of(frame, self.x, self.y, self.y_error)
        return replace(dataset, left_out=left_out | dataset.left_out)

    def carried_over(self, old: pd.DataFrame, new: pd.DataFrame) -> "Selection | None":
        """For the same file read differently: without filters that no longer fit, if it works."""
        filters = {
            name: wanted
            for name, wanted in self.filters.items()
            if name in new and column_kind(new[name]) == column_kind(old[name])
        }
        selection = replace(self, filters=filters)
        try:
            selection.dataset(new)
        except InputError:
            return None
        return selection

    def with_target(self, y: str) -> "Selection":
        """If `y` was an input, it changes places with the target."""
        x = tuple(self.y if name == y else name for name in self.x)
        return replace(self, x=x, y=y, y_error=None)

    def with_inputs(self, x: list[str]) -> "Selection":
        """If the target is among `x`, it changes places with the first input."""
        y = self.x[0] if self.y in x else self.y
        y_error = self.y_error if self.y_error not in x and y == self.y else None
        return replace(self, x=tuple(dict.fromkeys(x)), y=y, y_error=y_error)


def guess_selection(frame: pd.DataFrame) -> Selection:
    """The last measured column, against time or else the column that tracks it best."""
    if len(frame) < 2:
        raise InputError(
            f"The table has {'one row' if len(frame) else 'no rows'}; a fit needs two or more."
        )
    kinds = {name: column_kind(column) for name, column in frame.items()}
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    if not numbers:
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
    y = max(reversed(numbers), key=lambda name: _target_rank(frame[name], sample[name]))
    others = [name for name in kinds if name != y]
    x = max(others, key=lambda name: _input_rank(sample[name], sample[y]))
    following = numbers[numbers.index(y) + 1 :][:1]
    errors = [name for name in following if name != x and _is_error_bar(frame[name])]
    return Selection((x,), y, errors[0] if errors else None)


def _is_error_bar(column: pd.Series) -> bool:
    return bool(_ERROR_NAME.search(str(column.name))) and bool((column > 0).all())


def _is_counter(column: pd.Series) -> bool:
    return bool((np.diff(column.to_numpy(float)[:1000].clip(-1e150, 1e150)) == 1).all())


def _target_rank(column: pd.Series, sample: pd.Series) -> tuple:
    return (
        varies(column),
        not _is_error_bar(sample),
        sample.notna().mean() > 0.7,
        len(column) < 4 or not _is_counter(column),
        sample.nunique() >= min(20, len(sample) / 2),
    )


def _input_rank(column: pd.Series, target: pd.Series) -> tuple:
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
    is_row_number = column.iloc[0] in (0, 1) and _is_counter(column)
    is_time = column.is_monotonic_increasing and column.nunique() > len(column) / 2
    if is_time and not is_row_number:
        return (4,)
    return 3, both.mean() > 0.7, not is_row_number, abs(column.rank().corr(target.rank()))
