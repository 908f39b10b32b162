"""All that makes a data set of a file: how it is read, its columns' roles, and which rows count."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.dataset import STRAYS, Dataset, require_columns, varies
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.guess import guess
from gpcore.analysis.data.roles import Roles
from gpcore.errors import InputError


@dataclass(frozen=True)
class Recipe:
    roles: Roles
    reading: Mapping[str, Any] = field(default_factory=dict)  # the overrides of `read_table`
    filters: Mapping[str, Filter] = field(default_factory=dict)  # by column
    outliers: tuple[Any, ...] = ()  # the labels of the rows that the user has left out
    strays: tuple[Any, ...] = ()  # and of the wild readings that were found
    keeps_strays: bool = False
    # What the user has settled, where the search would otherwise choose.
    mean: str = "constant"
    likelihood: str | None = None
    transforms: Mapping[str, str] = field(default_factory=dict)  # by column
    changes: tuple[Any, ...] | None = None  # where they are: numbers or ISO dates
    # Runs that were typed in, to follow the file's rows: for each round, a list by column.
    rounds: tuple[Mapping[str, list], ...] = ()

    def dataset(self, frame: pd.DataFrame) -> Dataset:
        """Each row of `frame` is either in the data set, or left out of it for one reason.

        An input that the filters hold to one value has no part until they are widened. Nor
        has the subject, if they leave just one, or one row of each.
        """
        require_columns(frame, [*self.filters, *self.roles.x])
        rows, left_out = frame, {}
        for name, each in self.filters.items():
            if not (keep := each.passes(rows[name])).any():
                raise InputError(f"The filter on “{name}” leaves no rows. Widen it.")
            if not keep.all():
                rows, left_out[f"the filter on “{name}”"] = rows[keep], rows.index[~keep]
        held = [n for n in self.roles.x if left_out and not varies(rows[n]) and varies(frame[n])]
        x = tuple(name for name in self.roles.x if name not in held) or self.roles.x
        roles, subject = self.roles.with_inputs(x), self.roles.subject
        if left_out and subject in rows and not 1 < rows[subject].nunique() < len(rows):
            roles = replace(roles, subject=None)
        dataset = Dataset.of(rows, **vars(roles))
        dataset = replace(dataset, left_out=left_out | dataset.left_out)
        if len(positions := _positions(dataset, self.outliers)):
            dataset = dataset.without_outliers(positions)
        if len(positions := _positions(dataset, self.strays)):
            dataset = dataset.with_strays(positions)
        return dataset

    def transforms_of(self, dataset: Dataset) -> dict[str, str]:
        """Those of its columns. The others wait for their columns' return."""
        return {n: each for n, each in self.transforms.items() if n in (*dataset.x, dataset.y)}

    def with_rows_of(self, dataset: Dataset, frame: pd.DataFrame) -> Recipe:
        """With all the rows left out that `dataset` lacks."""
        plain = replace(self, outliers=(), strays=()).dataset(frame).frame.index
        strays = dataset.left_out.get(STRAYS, plain[:0]).intersection(plain)
        outliers = plain.difference(dataset.frame.index).difference(strays)
        kept_out = dict.fromkeys([*self.outliers, *outliers.tolist()])
        return replace(self, outliers=tuple(kept_out), strays=tuple(strays.tolist()))

    def with_roles_of(self, dataset: Dataset) -> Recipe:
        """With any subject or inputs that `dataset` has gained."""
        own, its = self.roles, dataset.roles
        x, groups = (
            tuple(dict.fromkeys(a + b)) for a, b in [(own.x, its.x), (own.groups, its.groups)]
        )
        return self.with_roles(
            x=x, groups=groups, subject=own.subject if its.subject is None else its.subject
        )

    def with_roles(self, **changes: Any) -> Recipe:
        return replace(self, roles=replace(self.roles, **changes))

    def with_filter(self, name: str, wanted: Filter | None) -> Recipe:
        filters = {**self.filters, name: wanted}
        return replace(self, filters={key: each for key, each in filters.items() if each})

    def with_target(self, y: str, frame: pd.DataFrame) -> Recipe:
        """If `y` was an input, it changes places with the target. What goes with it is guessed.

        The subject and the groups stay as they were chosen, unless `y` was one of them.
        """
        old = self.roles
        x = [old.y if name == y else name for name in old.x]
        subject = None if old.subject == y else old.subject
        groups = tuple(name for name in old.groups if name != y)
        roles = replace(guess(frame, x, y, subject), subject=subject, groups=groups)
        return replace(self, roles=roles, likelihood=None, keeps_strays=False)

    def with_inputs(self, x: list[str], frame: pd.DataFrame) -> Recipe:
        """If the target is among `x`, it changes places with the first input."""
        kept = self.with_target(self.roles.x[0], frame) if self.roles.y in x else self
        changes = kept.changes if x[0] == self.roles.x[0] else None
        return replace(kept, roles=kept.roles.with_inputs(tuple(dict.fromkeys(x))), changes=changes)

    def suited_to(self, frame: pd.DataFrame) -> Recipe:
        """Without the filters that cannot be applied to `frame`, or that leave none of it."""

        def applies(name: str, each: Filter) -> bool:
            try:
                return name in frame and bool(each.passes(frame[name]).any())
            except InputError:
                return False

        return replace(self, filters={n: f for n, f in self.filters.items() if applies(n, f)})


def _positions(dataset: Dataset, labels: tuple[Any, ...]) -> np.ndarray:
    return np.flatnonzero(dataset.frame.index.isin(labels) if labels else ())
