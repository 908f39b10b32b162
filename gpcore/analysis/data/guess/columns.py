"""What the values of one column look like."""

import re

import numpy as np
import pandas as pd

from gpcore.tables import column_kind

_MOST_BLANKS = 0.02


def is_time_axis(column: pd.Series) -> bool:
    is_named = re.search(r"(?i)time|year|date|^(t|yr|yyyy|jd|mjd)\b", str(column.name))
    return bool(is_named) and column.dropna().is_monotonic_increasing


def is_grid(column: pd.Series) -> bool:
    steps = np.diff(column.iloc[:1000].to_numpy(float).clip(-1e150, 1e150))
    return bool(np.allclose(steps, steps[:1], rtol=1e-6, atol=0))


def counts_rows(column: pd.Series) -> bool:
    return column.iloc[:2].astype(float).tolist() in ([0, 1], [1, 2]) and is_grid(column)


def is_counts(column: pd.Series) -> bool:
    if column_kind(column) != "number":
        return False
    values = column.dropna().to_numpy(float)
    return bool(((values >= 0) & (values == np.floor(values)) & np.isfinite(values)).all())


def is_numbering(column: pd.Series) -> bool:
    """Whether the values count up from 0 or 1, with few gaps."""
    if not is_counts(column):
        return False
    return bool(column.min() <= 1 and column.nunique() >= 0.8 * column.max())


def may_hold_labels(column: pd.Series) -> bool:
    """Text or whole numbers. Few may be blank, because a fit would lose those rows."""
    is_filled = column.isna().mean() <= _MOST_BLANKS
    return bool(is_filled) and (column_kind(column) == "text" or is_counts(column))


def codes_of(column: pd.Series) -> np.ndarray:
    """0, 1, 2, … for the distinct values, of which a blank is one."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def count_pairs(first: pd.Series, second: pd.Series) -> int:
    """The number of distinct pairs of values."""
    return len(pd.unique(codes_of(first) * len(second) + codes_of(second)))


def is_constant_within(column: pd.Series, units: pd.Series) -> bool:
    is_filled = column.notna()
    return count_pairs(column[is_filled], units[is_filled]) == units[is_filled].nunique()


def ranks_of(column: pd.Series) -> pd.Series:
    """From 0 to 1. Words are ranked in the order in which they first appear."""
    if column_kind(column) == "text":
        column = pd.Series(codes_of(column), column.index).where(column.notna().to_numpy())
    return column.rank(pct=True).astype(float)
