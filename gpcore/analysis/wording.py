"""Numbers, durations and chances as text."""

from typing import Any

import numpy as np
import pandas as pd

_DURATIONS = {
    "year": 365.25 * 86400,
    "day": 86400,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
_TIME_UNITS = *_DURATIONS, "quarter", "month", "week"


def plain(value: float, digits: int = 3) -> str:
    """A number for people: 0.0123, 19.2, 1,230."""
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - int(np.floor(np.log10(abs(value)))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def duration_unit(seconds: float) -> tuple[str, float]:
    """The largest unit of time that fits, and its length in seconds."""
    fitting = (unit for unit in _DURATIONS.items() if seconds >= 0.95 * unit[1])
    return next(fitting, ("second", 1))


def is_time_unit(name: str) -> bool:
    return str(name).lower() in _TIME_UNITS


def plural(unit: str) -> str:
    """A unit may be a column's name, so only those that are known to have a plural get one."""
    return f"{unit}s" if is_time_unit(unit) else unit


def amount_text(value: float, unit: str) -> str:
    """Such as "1 year", "2.4 years" or "19.2 horsepower"."""
    amount = plain(value)
    return f"{amount} {unit if amount == '1' else plural(unit)}"


def value_text(value: Any, width: Any = None) -> str:
    """A value with the digits that tell apart others `width` away."""
    if isinstance(value, str):
        return value
    if not isinstance(value, int | float | np.number):
        seconds = width.total_seconds() if width else 60
        unit = (
            "D" if seconds > 5 * 86400 else "min" if seconds > 300 else "s" if seconds > 5 else "ms"
        )
        return str(pd.Timestamp(value).round(unit)).removesuffix(" 00:00:00")
    value = float(value)
    digits = np.log10(abs(value) / width) + 2.5 if width and value else 5
    text = plain(value, int(np.clip(digits, 2, 15)))
    return text.replace(",", "") if abs(value) < 1e4 else text  # It may be a year.


def chance_text(probability: float) -> str:
    if not 0.01 <= probability <= 0.99:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def telling_digits(frame: pd.DataFrame) -> dict[Any, int]:
    """For each column of floats, the significant digits that tell its values apart.

    Values that were typed keep all their digits. Computed ones get enough to show both the steps
    down their column, and the distance to the nearest other value in their row, such as a limit.
    """
    floats = frame.select_dtypes("floating").replace([np.inf, -np.inf], np.nan)
    digits = {}
    for name, column in floats.items():
        if all(float(f"{value:.10g}") == value for value in column.dropna()):
            digits[name] = 10
            continue
        across = floats.sub(column, axis=0).abs().replace(0, np.nan).min(axis=1).median()
        down = (column.max() - column.min()) / len(column) or np.nan
        gap = np.fmin(np.fmin(across, down), size := column.abs().max())
        digits[name] = int(np.clip(np.ceil(np.log10(size / gap)) + 2, 4, 15))
    return digits
