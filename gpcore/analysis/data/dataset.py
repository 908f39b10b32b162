"""The columns chosen for a fit, and the rows that can be used."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.outcomes import (
    are_limit_marks,
    as_outcomes,
    limit_sides,
    side_of_flags,
    two_words,
)
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.wording import value_text
from gpcore.arrays import Array, Indices
from gpcore.errors import InputError
from gpcore.tables import column_kind, limit_column

MOST_INPUTS = 100
MOST_CATEGORIES = 1000
DIRECTIONS = {"rising": 1, "falling": -1}
OUTLIERS, STRAYS = "outliers", "wild readings"  # reasons in `Dataset.left_out`


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame  # the chosen columns and the usable rows, with their original index
    roles: Roles
    left_out: dict[str, pd.Index]  # the other rows, by reason
    table: pd.DataFrame  # from which `frame` was taken, with the columns that have no role
    positions: Indices  # of the rows of `frame` in `table`
    words: tuple[str, str] | None = None  # for no and for yes, if the target holds words
    flagged_side: int = 0  # what a plain flag among the limit marks stands for
    strays: Dataset | None = None  # the rows left out as wild readings, if they are at hand

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        x: str | Sequence[str],
        y: str,
        y_error: str | None = None,
        **others: Any,
    ) -> Dataset:
        """`others` are further `Roles`. Limits that the reader has marked need no `censored`."""
        require_frame(frame)
        groups = as_names(others.pop("groups", ()))
        roles = Roles(as_names(x), y, y_error, groups=groups, **others)
        marks = limit_column(y)
        is_marked = list(frame.columns).count(marks) == 1 and are_limit_marks(frame[marks])
        if roles.censored is None and is_marked and marks not in roles.x:
            roles = replace(roles, censored=marks)
        return cls.with_roles(frame, roles)

    @classmethod
    def with_roles(cls, frame: pd.DataFrame, roles: Roles) -> Dataset:
        """Exactly those roles, with the rows that have a value for each."""
        names = _column_names(roles)
        require_columns(frame, names)
        usable, left_out = np.ones(len(frame), dtype=bool), {}
        lacks = {f"no value for “{n}”": frame[n].isna() for n in names if n != roles.censored}
        if roles.size is not None:
            lacks[f"“{roles.size}” is zero"] = frame[roles.size] == 0
        for reason, rows in lacks.items():
            if (missing := rows.to_numpy(bool, na_value=False) & usable).any():
                left_out[reason] = frame.index[missing]
                usable &= ~missing
        table, frame = frame, frame[names] if usable.all() else frame.loc[usable, names]
        for name in (*roles.groups, *([] if roles.subject is None else [roles.subject])):
            frame[name] = as_labels(frame[name])
        is_text = column_kind(frame[roles.y]) == "text"
        words = two_words(frame[roles.y], roles.yes) if is_text else None
        roles = replace(roles, yes=words and words[1])
        dataset = cls(frame, roles, left_out, table, np.flatnonzero(usable), words)
        dataset._check()
        if roles.censored is None:
            return dataset
        return replace(dataset, flagged_side=side_of_flags(frame[roles.censored], dataset.values))

    def take(self, rows: Indices) -> Dataset:
        """The rows at those positions, unchecked."""
        return replace(self, frame=self.frame.iloc[rows], positions=self.positions[rows])

    def _without(self, positions: Indices, reason: str) -> Dataset:
        is_dropped = np.isin(np.arange(len(self)), positions)
        earlier = self.left_out.get(reason, self.frame.index[:0])
        left_out = self.left_out | {reason: earlier.append(self.frame.index[is_dropped])}
        kept = Dataset.with_roles(self.frame[~is_dropped], self.roles)
        source: dict[str, Any] = {"table": self.table, "positions": self.positions[~is_dropped]}
        return replace(kept, left_out=left_out, strays=self.strays, **source)

    def without_outliers(self, positions: Indices) -> Dataset:
        return self._without(positions, OUTLIERS)

    def with_strays(self, positions: Indices) -> Dataset:
        """With those rows left out as wild readings, and kept at hand to be shown."""
        strays = replace(self.take(positions), left_out={})
        return replace(self._without(positions, STRAYS), strays=strays)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def x(self) -> tuple[str, ...]:
        return self.roles.x

    @property
    def y(self) -> str:
        return self.roles.y

    @cached_property
    def values(self) -> Array:
        """The target's numbers: for words, 0 and 1."""
        return self.values_in(self.frame)

    @cached_property
    def rates(self) -> Array:
        """`values` for each unit of exposure, or for each trial."""
        return self.values / self.sizes_in(self.frame)

    @cached_property
    def typical_size(self) -> float:
        """The median exposure or trials."""
        return float(np.quantile(self.sizes_in(self.frame), 0.5, method="higher"))

    def values_in(self, frame: pd.DataFrame) -> Array:
        if self.words:
            return as_outcomes(frame[self.y], self.words)
        return Scale(self.y, "number").numbers(frame[self.y])

    def sizes_in(self, frame: pd.DataFrame) -> Array | float:
        """Each row's exposure or trials; one if `frame` does not say."""
        name = self.roles.size
        if name is None or name not in frame:
            return 1.0
        return Scale(name, "number").numbers(frame[name])

    def sides_in(self, frame: pd.DataFrame) -> Array | int:
        """For each row, the side of y on which its reading lies; 0 if it is y."""
        name = self.roles.censored
        if name is None or name not in frame:
            return 0
        return limit_sides(frame[name], self.flagged_side)

    def rows_text(self, rows: Indices) -> str:
        """The first few of `rows`, such as "y = 50 at x = 3.2"."""
        first = self.frame[[self.x[0], self.y]].iloc[rows[:3]]
        texts = [
            f"{self.y} = {value_text(y)} at {self.x[0]} = {value_text(x)}"
            for x, y in first.itertuples(index=False)
        ]
        return "; ".join(texts + ["and more"] * (len(rows) > 3))

    def _check(self) -> None:
        if len(self) < 2:
            raise InputError(
                f"{'Only one row has' if len(self) else 'No row has'} a value in every chosen "
                "column; a fit needs two or more. Choose other columns, or add rows."
            )
        for name in self.x:
            _check_variable(self.frame[name])
        if (subject := self.roles.subject) is not None:
            _check_subjects(self.frame[subject])
        if self.words and self.roles.extras:
            raise InputError(
                f"“{self.y}” holds yes or no, so “{self.roles.extras[0]}” has no part."
            )
        if not self.words:
            _check_variable(self.frame[self.y])
            _check_numbers(self.frame[self.y], "numbers, or of two words such as yes and no")
        if self.roles.monotone is not None:
            _check_direction(self.roles.monotone, self.frame[list(self.x)], self.rates)
        for amounts in {self.roles.y_error, self.roles.size} - {None}:
            _check_numbers(column := self.frame[amounts], "numbers")
            if len(negative := column[column < 0]):
                meaning = (
                    "an error bar is one sd" if amounts == self.roles.y_error else "it is a size"
                )
                raise InputError(
                    f"“{amounts}” holds negative values, such as {negative.iloc[0]:g}; {meaning}. "
                    "Correct them, or filter them out."
                )


def as_names(names: Any) -> tuple[Any, ...]:
    """One column's name, or a list of them."""
    return tuple(names) if pd.api.types.is_list_like(names) else (names,)


def as_labels(column: pd.Series) -> pd.Series:
    """Codes as text, in which 3.0 is "3"."""
    if column_kind(column) == "text":
        return column
    codes, values = pd.factorize(column)
    labels = values.astype(str).str.removesuffix(".0")
    return pd.Series(labels.array.take(codes, allow_fill=True), column.index)


def _column_names(roles: Roles) -> list[str]:
    names = roles.columns
    if not 0 < len(roles.x) <= MOST_INPUTS:
        raise InputError(f"Choose between 1 and {MOST_INPUTS} inputs, not {len(roles.x)}.")
    if not all(map(pd.api.types.is_hashable, names)):
        raise InputError(
            "x names one column, or a list of them; every other role names one column."
        )
    if len(set(names)) < len(names):
        raise InputError("A column is chosen twice. Each can have one role.")
    if strangers := [name for name in roles.groups if name not in roles.x]:
        raise InputError(f"The group “{strangers[0]}” must be one of the inputs too.")
    if sum(name is not None for name in (roles.y_error, roles.exposure, roles.trials)) > 1:
        raise InputError("Error bars, an exposure and trials exclude each other. Choose one.")
    return names


def _check_variable(column: pd.Series) -> None:
    name, kind = column.name, column_kind(column)
    if column.dtype.kind == "m" or isinstance(column.dtype, pd.PeriodDtype):
        raise InputError(
            f"“{name}” holds durations or periods. Convert it first, with "
            ".dt.total_seconds() or .dt.to_timestamp()."
        )
    if kind == "number":
        _check_finite(column)
    if kind == "text" and column.nunique() > MOST_CATEGORIES:
        raise InputError(
            f"“{name}” has {column.nunique():,} different texts; an input may have "
            f"{MOST_CATEGORIES:,}. Choose another column."
        )
    if not varies(column):
        raise InputError(
            f"“{name}” does not vary: every row holds {column.iloc[0]}. Choose another column."
        )


def _check_direction(direction: str, inputs: pd.DataFrame, y: Array) -> None:
    if direction not in DIRECTIONS:
        raise InputError(f'monotone must be "rising" or "falling", not {direction!r}.')
    axes = [column for _, column in inputs.items() if column_kind(column) != "text"]
    if len(axes) != 1:
        raise InputError(
            f"A {direction} curve needs one input of numbers or dates, besides groups."
        )
    agreement = DIRECTIONS[direction] * np.corrcoef(axes[0].rank(), pd.Series(y).rank())[0, 1]
    if agreement < -max(0.5, 2.5 / np.sqrt(len(y))):
        raise InputError(
            f"The curve is declared to be {direction}, but along “{axes[0].name}” the readings "
            "plainly go the other way. Change the direction, or declare none."
        )


def _check_subjects(column: pd.Series) -> None:
    if not 1 < (count := column.nunique()) < len(column):
        fault = "the same in every row" if count == 1 else "different in every row"
        raise InputError(
            f"“{column.name}” is {fault}. A subject's column needs several subjects, "
            "and more than one reading of some. Choose another, or none."
        )


def _check_numbers(column: pd.Series, wanted: str) -> None:
    if (kind := column_kind(column)) != "number":
        raise InputError(f"“{column.name}” holds {kind} values. Choose a column of {wanted}.")
    _check_finite(column)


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


def require_frame(frame: object) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The data must be a DataFrame, such as read_table(path).frame.")


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    for name in names:
        if (count := list(frame.columns).count(name)) != 1:
            known = ", ".join(f"“{column}”" for column in frame.columns[:30])
            problem = "Several columns are" if count else "No column is"
            raise InputError(f"{problem} named “{name}”. The columns are: {known}.")
