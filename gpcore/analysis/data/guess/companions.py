"""The columns that say more about a reading: its error bar, its trials or its exposure."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

import pandas as pd

from gpcore.analysis.data.guess import names
from gpcore.analysis.data.guess.columns import is_counts
from gpcore.tables import column_kind

_SIZE_NAMES = {
    "trials": re.compile(r"(?i)n|(n[._ ]?)?(trials|total|tested|attempts|tries)|out[._ ]?of"),
    "exposure": re.compile(
        r"(?i)exposure|(person|patient|p)[-._ ]?(years|days|time)|.*at[._ ]risk"
    ),
}


def is_error_bar(column: pd.Series) -> bool:
    is_named = names.is_error(column.name)
    return is_named and bool((column > 0).mean() >= 0.8 and not (column <= 0).any())


def size_role(frame: pd.DataFrame, y: str, others: Sequence[str]) -> dict[str, Any]:
    """The column of trials or exposure behind counts y, if its name and its values both say so."""
    for (role, pattern), name in product(_SIZE_NAMES.items(), others):
        if not pattern.fullmatch(str(name)) or column_kind(size := frame[name]) != "number":
            continue
        is_counted = is_counts(frame[y]) and frame[y].max() > 1 and size.min() >= 0
        if is_counted and (role == "exposure" or (is_counts(size) and not (frame[y] > size).any())):
            return {role: name}
    return {}
