"""Which rows to keep, by the values of one column."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from gpcore.errors import InputError
from gpcore.tables import column_kind

type Test = Literal["only", "except", "between"]

BLANK = "(blank)"  # how None is shown among a filter's texts


@dataclass(frozen=True)
class Filter:
    """`only` or `except` these texts, with None for a blank; or `between` two numbers or ISO dates.

    An end that is None is open, so the rows of a newer file pass it.
    """

    test: Test
    values: tuple[Any, ...]

    def passes(self, column: pd.Series) -> np.ndarray:
        if (column_kind(column) == "text") == (self.test == "between"):
            raise InputError(f"The filter on “{column.name}” is for another type of column.")
        if self.test == "between":
            low, high = self.values
            ends = column.min() if low is None else low, column.max() if high is None else high
            try:
                return column.between(*ends).to_numpy(bool, na_value=False)
            except TypeError:
                raise InputError(f"The filter on “{column.name}” does not suit it.") from None
        is_listed = column.isin(self.values) | (column.isna() & (None in self.values))
        return is_listed.to_numpy() == (self.test == "only")

    def __str__(self) -> str:
        if self.test != "between":
            texts = ", ".join(BLANK if each is None else str(each) for each in self.values)
            return texts if self.test == "only" else f"not {texts}"
        ends = zip(("from", "up to"), self.values, strict=True)
        return " ".join(f"{word} {_end_text(end)}" for word, end in ends if end is not None)


def _end_text(end: str | float) -> str:
    if isinstance(end, str):
        return str(pd.Timestamp(end)).removesuffix(" 00:00:00")
    return f"{end:.12g}"
