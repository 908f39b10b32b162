"""What the rules need to know of a table, worked out once."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import is_time_axis
from gpcore.analysis.data.guess.companions import is_error_bar
from gpcore.tables import column_kind, date_part_columns, limit_column

_CLOCK_NAME = re.compile(r"(.*) \((hours|minutes)\)")
_SAMPLE_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Survey:
    frame: pd.DataFrame

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Rows in their order. They are drawn at random, as a stride could meet only one visit."""
        if len(self.frame) <= _SAMPLE_ROWS:
            return self.frame
        rows = np.random.default_rng(0).choice(len(self.frame), _SAMPLE_ROWS, replace=False)
        return self.frame.iloc[np.sort(rows)]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of every column but the marks of limits."""
        marks = {limit_column(name) for name in self.frame}
        return {name: column_kind(each) for name, each in self.frame.items() if name not in marks}

    @cached_property
    def numbers(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind == "number"]

    @cached_property
    def clocks(self) -> dict[str, str]:
        """The numbers that the reader added for columns of times, each with its column of text."""
        matches = {name: _CLOCK_NAME.fullmatch(str(name)) for name in self.numbers}
        return {name: each[1] for name, each in matches.items() if each and each[1] in self.kinds}

    @cached_property
    def axes(self) -> list[str]:
        """The numbers that give the time of a series."""
        return [*self.clocks, *(n for n in self.numbers[:1] if is_time_axis(self.sample[n]))]

    @property
    def is_series(self) -> bool:
        return bool(self.axes) or "date" in self.kinds.values()

    @cached_property
    def times(self) -> list[str]:
        """Dates, and then the numbers that are named like a time."""
        dates = [name for name, kind in self.kinds.items() if kind == "date"]
        return dates + [name for name in self.numbers if names.is_time(name)]

    @cached_property
    def date_parts(self) -> list[str]:
        return date_part_columns(self.sample)

    @cached_property
    def errors(self) -> dict[str, str]:
        """The error bars of the columns that have them."""
        pairs = pairwise(self.numbers)
        return {name: after for name, after in pairs if is_error_bar(self.frame[after])}
