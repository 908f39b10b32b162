"""Numbers and chances, to the digits that mean something."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def plain(value: float, digits: int = 3) -> str:
    """A number for people: 0.0123, 19.2, 1,230."""
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - int(np.floor(np.log10(abs(value)))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def rounded(value: float, digits: int = 2) -> str:
    """As `plain`, for a rough size: whole digits are rounded too, so 1,234 is 1,200."""
    return plain(float(f"{value:.{digits}g}"), digits)


def together(
    values: Sequence[float], width: float, null: float | None = None, may_be_years: bool = False
) -> list[str]:
    """The values to one decimal place: that of the second digit of `width`, their uncertainty.

    None is rounded onto `null`, such as a ratio of 1, if two more decimals can prevent that.
    """
    largest = max((abs(each) for each in values if np.isfinite(each)), default=0.0)
    if not (np.isfinite(width) and width > 1e-12 * largest):
        return [plain(each, 6) for each in values]
    decimals = 1 - int(np.floor(np.log10(width)))
    for _ in range(2):
        decimals += any(each != null and round(each, decimals) == null for each in values)
    if not 1e-4 <= largest < 1e15:
        power = int(np.floor(np.log10(largest or width)))
        return [f"{each / 10.0**power:.{max(decimals + power, 0)}f}e{power}" for each in values]
    comma = "" if may_be_years and largest < 1e4 else ","
    return [f"{round(each, decimals) + 0.0:{comma}.{max(decimals, 0)}f}" for each in values]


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
        down = np.fmax(down, across / 1000)  # An sd that hardly varies needs no ten digits.
        gap = np.fmin(np.fmin(across, down), size := column.abs().max())
        digits[name] = int(np.clip(np.ceil(np.log10(size / gap)) + 2, 4, 15))
    return digits
