"""Rows that were kept, though their labels or values suggest totals."""

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore.tables.cells import matches
from gpcore.tables.table import Assumption, quoted

TOTAL = r"(?i:\W*(?:(?:grand |sub-?)?totals?|sum|summe|gesamt)\W*(?:\(.*\))?)"
_REMEDY = "If so, leave such rows out with a filter."


def total_notes(frame: pd.DataFrame, texts: list[pa.Array]) -> list[Assumption]:
    """`texts` holds a sample of each column of text."""
    labels: list[str] = []
    for text in texts:
        found = text.filter(matches(text, f"(?:.* )?{TOTAL}"))
        labels += found.unique().to_pylist() if len(found) <= len(text) / 2 else []
    if labels:
        return [Assumption(f"The rows marked {quoted(labels)} may be totals. {_REMEDY}", True)]
    columns = (column.to_numpy() for _, column in frame.items() if column.dtype == float)
    sums = (_ends_in_its_sum(values) for values in columns if abs(values[-1]) > 0)
    if len(frame) > 3 and next(sums, False) and all(sums):
        text = f"The last row is the sum of the others, and may be a total. {_REMEDY}"
        return [Assumption(text, True)]
    return []


def _ends_in_its_sum(values: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        total = values[:-1].sum()  # Far quicker than nansum.
        return bool(np.isclose(values[-1], np.nansum(values[:-1]) if np.isnan(total) else total))
