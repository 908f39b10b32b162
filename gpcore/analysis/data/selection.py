"""Which columns and rows of a table to fit, and as what."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import pandas as pd

from gpcore.analysis.data.dataset import Dataset, require_columns
from gpcore.analysis.data.roles import Roles
from gpcore.errors import InputError
from gpcore.tables import column_kind


@dataclass(frozen=True)
class Selection(Roles):
    # By column: the texts to keep, or the least and greatest value (ISO text for dates).
    filters: dict[str, list[Any]] = field(default_factory=dict)
    # What the user has chosen, where the search otherwise would: by name, and by column.
    likelihood: str | None = None
    transforms: dict[str, str] = field(default_factory=dict)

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
        dataset = Dataset.of(
            frame, **{each.name: getattr(self, each.name) for each in fields(Roles)}
        )
        return replace(dataset, left_out=left_out | dataset.left_out)

    @property
    def choices(self) -> dict[str, Any]:
        """All that a fit does not record, as plain data."""
        return {name: getattr(self, name) for name in ("filters", "likelihood", "transforms")}

    @classmethod
    def restored(cls, roles: Roles, choices: Mapping[str, Any]) -> "Selection":
        return cls(
            **vars(roles),
            filters=dict(choices.get("filters", {})),
            likelihood=choices.get("likelihood"),
            transforms=dict(choices.get("transforms", {})),
        )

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
        return Selection(x, y, filters=self.filters, transforms=self.transforms)

    def with_inputs(self, x: list[str]) -> "Selection":
        """If the target is among `x`, it changes places with the first input."""
        kept = self.with_target(self.x[0]) if self.y in x else self
        roles = "y_error", "exposure", "trials", "censored"
        taken: dict[str, Any] = {role: None for role in roles if getattr(kept, role) in x}
        return replace(kept, x=tuple(dict.fromkeys(x)), **taken)
