"""A column added beside times of day or durations, so that they can serve as an input."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import MISSING_VALUE, blank_out, bytes_of, count, matches
from gpcore.tables.table import Assumption, column_kind, quoted, unique_names
from gpcore.tables.values.dates import parse_clocks, zone_notes
from gpcore.tables.values.spellings import CLOCK

_MINUTES_NAME = re.compile(r"(?i)(?<![:a-z])m+(in)?:s")
_TIME_NAME = re.compile(r"(?i)time|hour|zeit|heure|hora|\bora\b|tijd|utc|gmt")
_DAYS = r"(?P<days>\d{1,5}) days?,? "  # As pandas and Python write a long duration.


def are_times(sample: pa.Array) -> bool:
    return count(matches(sample, f"(?:{_DAYS})?{CLOCK}")) > 0.8 * len(sample)


def add_time_column(frame: pd.DataFrame, name: str, cells: pa.Array) -> list[Assumption]:
    """Times are joined to their column of whole days, or else become hours or minutes."""
    in_minutes = _are_minutes(name, cells)
    times = _durations(pc.binary_join_element_wise(cells, "00", ":") if in_minutes else cells)
    if np.isnat(times).all():
        return []
    is_duration = in_minutes or (times >= np.timedelta64(36, "h")).any()  # Later than any zone.
    if not is_duration and (day := _day_column(frame, name)):
        added, values = f"{day} {name}", frame[day].to_numpy() + times
        meaning = f"joins {quoted([day])} and {quoted([name])}"
    else:
        # Read as hours and minutes, 25:30 is 25.5, and so it is as minutes and seconds.
        unit = "minutes" if in_minutes else "hours"
        added, values = f"{name} ({unit})", times / np.timedelta64(1, "h")
        meaning = f"is {quoted([name])} in {unit}"
    added = unique_names([*frame.columns, added])[-1]
    frame[added] = values
    unread = blank_out(cells.filter(np.isnat(times)), MISSING_VALUE).drop_null()[:4].to_pylist()
    gaps = f" It is missing for {quoted(unread)}." if unread else ""
    text = f"The added column {quoted([added])} {meaning}.{gaps}"
    return [Assumption(text, bool(unread)), *zone_notes(name, cells)]


def _durations(cells: pa.Array) -> np.ndarray:
    if ord("d") not in bytes_of(cells):
        return parse_clocks(cells)
    days = pc.struct_field(pc.extract_regex(cells, f"^{_DAYS}"), "days").fill_null("0")
    clocks = parse_clocks(pc.replace_substring_regex(cells, f"^{_DAYS}", ""))
    return clocks + days.cast(pa.int64()).to_numpy() * np.timedelta64(1, "D")


def _are_minutes(name: str, cells: pa.Array) -> bool:
    """Whether 25:10 is minutes and seconds: the name says so, or many pass the hours of a day."""
    distinct = cells.unique().drop_null()
    if count(matches(distinct, ".*:.*:.*")):
        return False
    late = count(matches(distinct, r"(2[5-9]|[3-9]\d|\d{3}):\d\d"))
    return bool(_MINUTES_NAME.search(name)) or late > len(distinct) / 5


def _day_column(frame: pd.DataFrame, name: str) -> str | None:
    """The nearest column of whole days. It must be a neighbour, unless `name` speaks of time."""
    position = frame.columns.get_loc(name)
    distances = {
        other: abs(i - position) for i, other in enumerate(frame) if _holds_whole_days(frame[other])
    }
    near = [other for other in distances if distances[other] == 1 or _TIME_NAME.search(name)]
    return min(near, key=distances.__getitem__, default=None)


def _holds_whole_days(column: pd.Series) -> bool:
    return column_kind(column) == "date" and column.dt.normalize().equals(column)
