"""A column of dates. Each distinct day and time of day is parsed once."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpcore.tables.cells import count, matches
from gpcore.tables.spellings import (
    CENTURY_PIVOT,
    CLOCK,
    DAY_AND_CLOCK,
    names_a_zone,
    parse_clock,
    parse_day,
)
from gpcore.tables.table import Assumption, quoted

_MOMENT = "datetime64[us]"
_OTHER_ORDER = {"day-first": "month-first", "month-first": "day-first"}


@dataclass(frozen=True)
class Dates:
    values: np.ndarray
    notes: list[Assumption]
    order: str | None = None  # None if the spelling leaves no choice.


def parse_dates(name: str, cells: pa.Array, given_order: str | None) -> Dates:
    """Moments, with NaT for what is no date."""
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.timestamp("us"))  # A cast that fails is slow.
        return Dates(cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False), [])
    distinct, rows = _distinct(cells)
    parts = pc.extract_regex(distinct, DAY_AND_CLOCK)
    days, day_rows = _distinct(pc.struct_field(parts, "day"))
    clocks = pc.struct_field(parts, "clock")
    dates = _parse_days(name, days, given_order)
    times = parse_clocks(pc.if_else(pc.equal(clocks, ""), "0:00", clocks))
    notes = dates.notes + zone_notes(name, clocks)
    return Dates((dates.values[day_rows] + times)[rows], notes, dates.order)


def parse_clocks(cells: pa.Array) -> np.ndarray:
    """Durations since midnight, with NaT for what is no time of day."""
    clocks, rows = _distinct(cells)
    return np.array([parse_clock(clock) for clock in clocks.to_pylist()], "timedelta64[us]")[rows]


def zone_notes(name: str, clocks: pa.Array) -> list[Assumption]:
    zoned = [names_a_zone(clock) for clock in clocks.drop_null().unique().to_pylist() if clock]
    if not any(zoned):
        return []
    rest = "" if all(zoned) else " Those without a zone were taken to be in UTC."
    text = f"The times in {quoted([name])} were converted to UTC.{rest}"
    return [Assumption(text, ambiguous=not all(zoned))]


def are_clocks(sample: pa.Array) -> bool:
    return count(matches(sample, CLOCK)) > 0.8 * len(sample)


def _distinct(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    encoded = cells.fill_null("").dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _parse_days(name: str, days: pa.Array, given_order: str | None) -> Dates:
    texts = days.to_pylist()
    orders = [*_OTHER_ORDER, "year-first"]
    short_years = count(matches(days, r"(\d\d?[-/.]\d\d?|.*[[:alpha:]].*)[-/. ']\d\d"))
    short_years *= not count(matches(days, r".*\d{4}.*"))
    readings = {order: _read(texts, order) for order in orders[: 3 if short_years else 2]}
    if given_order == "year-first" and short_years:
        return Dates(
            readings[given_order], [_century_note(name, readings, given_order)], given_order
        )
    order, notes = _choose_order(name, texts, readings, given_order)
    if short_years:
        notes.append(_century_note(name, readings, given_order or order))
    return Dates(readings[order or "day-first"], notes, order)


def _read(texts: list[str], order: str) -> np.ndarray:
    days = [parse_day(text, order) for text in texts]
    return pa.array(days, pa.date32()).to_numpy(zero_copy_only=False).astype(_MOMENT)


def _choose_order(
    name: str, texts: list[str], readings: dict[str, np.ndarray], given: str | None
) -> tuple[str | None, list[Assumption]]:
    """The order that fits more days; else the one given; else the one with more even steps."""
    differ = readings["day-first"].view(int) != readings["month-first"].view(int)
    if not differ.any():
        return None, []
    failures = {order: np.isnat(readings[order]).sum() for order in _OTHER_ORDER}
    if failures["day-first"] != failures["month-first"]:
        order = min(failures, key=failures.__getitem__)
        return order, [Assumption(f"The dates in {quoted([name])} are written {order}.")]
    example = texts[differ.argmax()]
    usual = "month-first" if "/" in example else "day-first"
    order = given or ""
    if order not in _OTHER_ORDER:
        order = min(usual, _OTHER_ORDER[usual], key=lambda order: _unevenness(readings[order]))
    other = _OTHER_ORDER[order]
    day = parse_day(example, order)
    reading = f", so {example} is {day.day} {day:%B %Y}" if isinstance(day, date) else ""
    text = f"The dates in {quoted([name])} fit either order. They were read {order}{reading}."
    return order, [Assumption(text, order != given, {"date_order": other}, f"Read them {other}")]


def _unevenness(days: np.ndarray) -> int:
    """The longest step between days over the usual one, in powers of two."""
    steps = np.diff(np.unique(days[~np.isnat(days)]).view(int))
    return round(np.log2(steps.max() / np.median(steps))) if len(steps) else 0


def _century_note(name: str, readings: dict[str, np.ndarray], order: str | None) -> Assumption:
    text = (
        f"The two-digit years in {quoted([name])} were read as "
        f"{1900 + CENTURY_PIVOT} to {1999 + CENTURY_PIVOT}."
    )
    taken = readings[order or "day-first"]
    taken, other = taken[~np.isnat(taken)], readings["year-first"][~np.isnat(taken)]
    if np.isnat(other).any() or (taken == other).all():
        return Assumption(text)
    text += " The year was taken to come last, but could come first."
    is_tighter = bool(np.ptp(other) < np.ptp(taken))
    return Assumption(text, is_tighter, {"date_order": "year-first"}, "Read them year-first")


def dates_from_numbers(values: np.ndarray) -> tuple[np.ndarray, str]:
    """Numbers as dates, on the scale that their size suggests, and the name of that scale."""
    size = np.median(np.abs(values[np.isfinite(values)]))
    origin, seconds, scale = next(entry[1:] for entry in _SCALES if size < entry[0])
    with np.errstate(all="ignore"):
        elapsed = (values - origin) * seconds
        valid = (elapsed > -6e10) & (elapsed < 2.5e11)  # Within the years 1 to 9999.
    moments = np.where(valid, np.round(elapsed * 1e3), np.nan).astype("timedelta64[ms]")
    moments = (np.datetime64(0, "ms") + moments).astype(_MOMENT)
    if scale == "years":
        years = np.where(valid, np.floor(values) - 1970, np.nan).astype("timedelta64[Y]")
        start, end = ((np.datetime64(0, "Y") + years + i).astype(_MOMENT) for i in (0, 1))
        moments = start + (end - start) * (np.where(valid, values, 0) % 1)
    return moments, scale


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
