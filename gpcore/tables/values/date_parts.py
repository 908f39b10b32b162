"""A column of dates, added where a file gives the year, month, day and hour a column each."""

import re

import numpy as np
import pandas as pd

from gpcore.tables.table import Assumption, column_kind, counted, quoted, unique_names
from gpcore.tables.values.spellings import CENTURY_PIVOT, MONTHS

# Each part's names, and its least and greatest value.
_PARTS = {
    "year": ("year|yr|yy|yyyy|jahr|ann[ée]e|a[ñn]o|anno|jaar", 1000, 2999),
    "month": ("month|mon|mo|mm|mn?th|monat|mois|m[eê]s|mese|maand", 1, 12),
    "quarter": ("quarter|qtr|quartal|trimestre|kwartaal", 1, 4),
    "day": ("day|dayofmonth|dy|dd|da|tag|jour|d[ií]a|giorno|dag", 1, 31),
    "day of year": ("doy|dayofyear|yday|jday|julianday|day", 1, 366),
    "hour": ("hour|hr|hh|stunde|heure|hora|ora|uur", 0, 24),
    "minute": ("minute|min|mm|mn|mi|minuto|minuut", 0, 59),
    "second": ("second|sec|ss|sekunde|seconde|segundo", 0, 60),
}
# The parts that can refine each one, best first.
_FINER = {
    "year": ("month", "day of year", "quarter"),
    "month": ("day", "day of year"),
    "day": ("hour",),
    "day of year": ("hour",),
    "hour": ("minute",),
    "minute": ("second",),
}
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
_LEAST_VALID = 0.8  # The share of a column's values that must suit the part.

_Parts = dict[str, tuple[str, np.ndarray]]  # For each part, its column's name and its numbers.


def date_part_columns(frame: pd.DataFrame) -> list[str]:
    """The columns of `frame` that spell a date, from the year or the month down. Often none."""
    parts = _find_parts(frame, "year") or _find_parts(frame, "month")
    return [name for name, _ in parts.values()]


def add_date_column(frame: pd.DataFrame) -> list[Assumption]:
    """Append the date that the columns spell, unless the table has one that is as fine."""
    if not (parts := _find_parts(frame, "year")):
        return []
    dates = _join({part: numbers for part, (_, numbers) in parts.items()})
    own = (column.nunique() for _, column in frame.items() if column_kind(column) == "date")
    if max(own, default=0) >= pd.Series(dates).nunique():
        return []
    added = unique_names([*frame.columns, "date"])[-1]
    frame[added] = dates
    names = [name for name, _ in parts.values()]
    text = f"The added column {quoted([added])} joins {quoted(names, len(names))}."
    if gaps := int((np.isnat(dates) & frame[names].notna().all(axis=1)).sum()):
        text += f" It is missing in {counted(gaps, 'row')} where they make no date."
    return [Assumption(text, ambiguous=bool(gaps))]


def _find_parts(frame: pd.DataFrame, coarsest: str) -> _Parts:
    parts: _Parts = {}
    wanted: tuple[str, ...] = (coarsest,)
    while found := next(filter(None, (_find(part, frame, parts) for part in wanted)), None):
        parts |= found
        wanted = _FINER.get(list(parts)[-1], ())
    return parts if len(parts) > 1 else {}


def _find(part: str, frame: pd.DataFrame, coarser: _Parts) -> _Parts:
    pattern, least, greatest = _PARTS[part]
    names, taken = list(frame.columns), [name for name, _ in coarser.values()]
    if part in ("minute", "second"):  # Elsewhere, "min" is a minimum and "mm" is rain.
        names = names[names.index(taken[-1]) + 1 :][:1]
    for name in names:
        word = re.sub(r"[(\[].*|[\W_]", "", str(name).lower())
        if name in taken or not re.fullmatch(pattern, word):
            continue
        numbers = _numbers(frame[name], part)
        if word == "yy":
            century = np.where(numbers < CENTURY_PIVOT, 2000, 1900)
            numbers = np.where(numbers < 100, numbers + century, numbers)
        is_valid = (least <= numbers) & (numbers <= greatest)
        if part != "second":
            is_valid &= numbers == np.floor(numbers)
        if is_valid.sum() >= _LEAST_VALID * max(frame[name].count(), 1):
            return {part: (name, np.where(is_valid, numbers, np.nan))}
    return {}


def _numbers(column: pd.Series, part: str) -> np.ndarray:
    if column_kind(column) == "number":
        return column.to_numpy(float, na_value=np.nan)
    words = {"month": MONTHS, "quarter": {f"q{i}": i for i in range(1, 5)}}.get(part, {})
    return column.astype("str").str.lower().str.rstrip(".").map(words).to_numpy(float)


def _join(parts: dict[str, np.ndarray]) -> np.ndarray:
    """NaT where a part is missing, or where the month or the year has no such day."""
    months, months_spanned = 12 * (parts["year"] - 1970), 12
    if "day of year" not in parts:
        months += parts["month"] - 1 if "month" in parts else 3 * (parts["quarter"] - 1)
        months_spanned = 1
    start, end = (
        (np.datetime64(0, "M") + each.astype("timedelta64[M]")).astype("datetime64[us]")
        for each in (months, months + months_spanned)
    )
    day = parts.get("day", parts.get("day of year", np.ones(len(months))))
    days = start + (day - 1).astype("timedelta64[D]")
    seconds = np.zeros(len(months)) + sum(parts.get(p, 0) * size for p, size in _SECONDS.items())
    moments = days + np.round(1e6 * seconds).astype("timedelta64[us]")
    return np.where(days < end, moments, np.datetime64("NaT", "us"))
