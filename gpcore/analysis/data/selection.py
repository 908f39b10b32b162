"""Which columns and rows of a table to fit."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import Dataset, require_columns
from gpcore.errors import InputError
from gpcore.tables import column_kind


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

    def with_filter(self, name: str, wanted: list[Any] | None) -> "Selection":
        """A further input that is filtered to one value has nothing to add, and is dropped."""
        filters = {key: value for key, value in (self.filters | {name: wanted}).items() if value}
        is_constant = len(set(wanted or ())) == 1 and len(self.x) > 1
        x = tuple(each for each in self.x if not (is_constant and each == name))
        return replace(self, x=x, filters=filters)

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
