"""A column of dates. Each distinct day and time of day is parsed once."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.errors import InputError
from gpcore.tables.cells import as_mask, cast_plain, count, matches
from gpcore.tables.options import DATE_ORDERS
from gpcore.tables.table import Assumption, Column, quoted
from gpcore.tables.values.date_order import choose_order
from gpcore.tables.values.spellings import (
    CENTURY_PIVOT,
    DAY_AND_CLOCK,
    REWRITES,
    THREE_NUMBERS,
    names_a_zone,
    parse_clock,
    parse_day,
)

_MOMENT = "datetime64[us]"
_EPOCH = np.datetime64(0, "us")
_CENTURY = np.timedelta64(36525, "D")
# Up to what size, the number at the start of 1970, the seconds in one unit, and the scale's name.
_SCALES = [
    (3e3, 1970, 365.2425 * 86400, "years"),
    (1e6, 25569, 86400, "a spreadsheet's day numbers"),
    (1e7, 2440587.5, 86400, "Julian dates"),
    (1e11, 0, 1, "seconds since 1970"),
    (1e14, 0, 1e-3, "milliseconds since 1970"),
    (1e17, 0, 1e-6, "microseconds since 1970"),
    (np.inf, 0, 1e-9, "nanoseconds since 1970"),
]


def parse_dates(name: str, cells: pa.Array, given_order: str | None) -> Column:
    """Moments, with NaT for what is no date."""
    if (values := cast_plain(cells, pa.timestamp("us"))) is not None:
        return Column(values, [])
    distinct, rows = _distinct(cells)
    _refuse_finer_steps(name, distinct[:100])
    for pattern, plain in REWRITES:
        if count(matches(distinct[:100], pattern)):
            distinct = pc.replace_substring_regex(distinct, pattern, plain)
    parts = pc.extract_regex(distinct, DAY_AND_CLOCK)
    days, day_rows = _distinct(pc.struct_field(parts, "day"))
    clocks = pc.struct_field(parts, "clock")
    dates = _parse_days(name, days, given_order, has_times=len(distinct) > 2 * len(days))
    times = parse_clocks(pc.if_else(pc.equal(clocks, ""), "0:00", clocks))
    notes = dates.notes + zone_notes(name, clocks)
    return replace(dates, values=(dates.values[day_rows] + times)[rows], notes=notes)


def _refuse_finer_steps(name: str, moments: pa.Array) -> None:
    """Times are kept to the microsecond, which must not make many of them one."""
    cut = pc.replace_substring_regex(moments, r"(:\d\d[.,]\d{6})\d+", r"\1")
    if len(cut.unique()) < len(moments) / 2:
        raise InputError(
            f"The times in {quoted([name])} are less than a microsecond apart. Give them as "
            "numbers, such as nanoseconds from the start, or read the column as text."
        )


def parse_clocks(cells: pa.Array) -> np.ndarray:
    """Durations since midnight, with NaT for what is no time of day."""
    clocks, rows = _distinct(cells)
    return np.array([parse_clock(clock) for clock in clocks.to_pylist()], "timedelta64[us]")[rows]


def zone_notes(name: str, clocks: pa.Array) -> list[Assumption]:
    zoned = [names_a_zone(clock) for clock in clocks.drop_null().unique().to_pylist() if clock]
    return [zone_note(name, all(zoned))] if any(zoned) else []


def zone_note(name: str, all_zoned: bool) -> Assumption:
    rest = "" if all_zoned else " Those without a zone were taken to be in UTC."
    return Assumption(f"The times in {quoted([name])} were converted to UTC.{rest}", not all_zoned)


def _distinct(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    encoded = cells.fill_null("").dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _parse_days(name: str, days: pa.Array, given_order: str | None, has_times: bool) -> Column:
    texts = days.to_pylist()
    has_order = as_mask(matches(days, rf".*\b{THREE_NUMBERS}"))
    readings = {order: _read(texts, order) for order in DATE_ORDERS[: 3 if has_order.any() else 1]}
    column = Column(readings[DATE_ORDERS[0]], [])
    if has_order.any():
        column = choose_order(name, texts, readings, given_order, has_times)
    values, notes = column.values, list(column.notes)
    if has_order.any() and count(matches(days, r"\d{4}-\d\d-\d\d")):
        text = (
            f"{quoted([name])} mixes spellings, as when a spreadsheet has swapped day and month "
            f"in some rows and left others, such as {texts[has_order.argmax()]}, as text."
        )
        notes.append(Assumption(text, ambiguous=True))
    if count(matches(days, r".*[-/. '][0-9]{2}")) and not count(matches(days, r".*\d{4}.*")):
        values = _in_one_run(values)
        notes += _century_notes(name, days, values)
    return replace(column, values=values, notes=notes)


def _in_one_run(days: np.ndarray) -> np.ndarray:
    """Two-digit years from 28 through 99 to 17 start in 1928, and do not end in 2039."""
    known = np.unique(days[~np.isnat(days)])
    gaps = np.diff(known)
    if not len(gaps) or gaps.max() <= known[0] + _CENTURY - known[-1]:
        return days
    earlier = (pd.DatetimeIndex(days) - pd.DateOffset(years=100)).to_numpy()
    return np.where(days > known[gaps.argmax()], earlier, days)


def _century_notes(name: str, days: pa.Array, values: np.ndarray) -> list[Assumption]:
    years = pd.DatetimeIndex(values).year.dropna().astype(int)
    if not len(years):
        return []
    span = " to ".join(map(str, sorted({years.min(), years.max()})))
    text = f"The two-digit years in {quoted([name])} were read as {span}."
    if days_fit := count(matches(days, r"(\pL+\.? ([012]\d|3[01]))?")) == len(days):
        text += " If they are days of the month, add the year in the file."
    return [Assumption(text, days_fit or bool(years.min() < 1900 + CENTURY_PIVOT))]


def _read(texts: list[str], order: str) -> np.ndarray:
    days = [parse_day(text, order) for text in texts]
    return pa.array(days, pa.date32()).to_numpy(zero_copy_only=False).astype(_MOMENT)


def dates_from_numbers(values: np.ndarray) -> tuple[np.ndarray, str]:
    """Numbers as dates, on the scale that their size suggests, and the name of that scale."""
    values = np.clip(values, -1e30, 1e30)
    size = np.nanmedian(np.abs(values))
    origin, seconds, scale = next(entry[1:] for entry in _SCALES if size < entry[0])
    elapsed = (values - origin) * seconds
    elapsed[(elapsed < -6e10) | (elapsed > 2.5e11)] = np.nan  # Outside the years 1 to 9999.
    if scale != "years":
        return _EPOCH + np.round(elapsed * 1e3).astype("timedelta64[ms]"), scale
    fractions, years = np.modf(np.where(np.isnan(elapsed), np.nan, values))
    year = np.datetime64(0, "Y") + (years - 1970).astype("timedelta64[Y]")
    start, end = year.astype(_MOMENT), (year + np.timedelta64(1, "Y")).astype(_MOMENT)
    return start + (end - start) * fractions, scale
