"""A column added beside times of day, so that they can serve as an input."""

import numpy as np
import pandas as pd
import pyarrow as pa

from gpcore.tables.cells import MISSING_VALUE, blank_out
from gpcore.tables.table import Assumption, column_kind, quoted, unique_names
from gpcore.tables.values.dates import parse_clocks, zone_notes


def add_time_column(frame: pd.DataFrame, name: str, cells: pa.Array) -> list[Assumption]:
    """Make times of day usable: joined to the nearest column of whole days, or else as hours."""
    times = parse_clocks(cells)
    if np.isnat(times).all():
        return []
    names = list(frame.columns)
    days = [other for other in names if _holds_whole_days(frame[other])]
    if days and not (times >= np.timedelta64(36, "h")).any():  # No zone gives so late an hour.
        day = min(days, key=lambda other: abs(names.index(other) - names.index(name)))
        added, values = f"{day} {name}", frame[day].to_numpy() + times
        meaning = f"joins {quoted([day])} and {quoted([name])}"
    else:
        added, values = f"{name} (hours)", times / np.timedelta64(1, "h")
        meaning = f"is {quoted([name])} in hours"
    added = unique_names([*names, added])[-1]
    frame[added] = values
    unread = blank_out(cells.filter(np.isnat(times)), MISSING_VALUE).drop_null()[:4].to_pylist()
    gaps = f" It is missing for {quoted(unread)}." if unread else ""
    text = f"The added column {quoted([added])} {meaning}.{gaps}"
    return [Assumption(text, bool(unread)), *zone_notes(name, cells)]


def _holds_whole_days(column: pd.Series) -> bool:
    return column_kind(column) == "date" and column.dt.normalize().equals(column)
