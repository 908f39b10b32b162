"""Dates, which here are seconds since 1970, to the resolution of their data."""

import numpy as np
import pandas as pd

from gpcore.arrays import Array

# By numpy's codes, from coarse to fine, with their lengths in seconds.
_RESOLUTIONS = {"Y": 365 * 86400, "M": 28 * 86400, "D": 86400, "m": 60, "s": 1, "ms": 1e-3, "us": 0}
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


def resolution_of(seconds: Array) -> str:
    """The coarsest resolution that tells the dates apart, judged by the first few thousand."""
    distinct = np.unique(seconds[:5000])
    gap = np.diff(distinct).min() if len(distinct) > 1 else 86400
    return next(code for code, size in _RESOLUTIONS.items() if gap >= size)


def resolution_for(width: float, finest: str) -> str:
    """For a date that is known to within `width` seconds, and no finer than `finest`."""
    return next(code for code, size in _RESOLUTIONS.items() if width >= 5 * size or code == finest)


def date_text(seconds: float, resolution: str) -> str:
    """Such as "1983", "February 1983", "1 February 1983" or "1 February 1983, 14:30"."""
    # Scaling may leave a date just short of the midnight that it stands for.
    slack = min(_RESOLUTIONS[resolution] / 2, 0.5)
    moment = np.datetime64(round((seconds + slack) * 1e6), "us").astype(f"datetime64[{resolution}]")
    day, _, time = str(moment).partition("T")
    year, *rest = day.split("-")
    words = [*(each.lstrip("0") for each in rest[1:]), *(_MONTHS[int(m) - 1] for m in rest[:1])]
    return " ".join([*words, year]) + f", {time}" * bool(time)


def between_text(first: str, last: str) -> str:
    """Such as "between January and February 1983": a shared month or year is said once."""
    ones, others = first.split(), last.split()
    is_date = bool(set(ones) & set(_MONTHS))
    if is_date and ":" in first and ones[:-1] == others[:-1]:
        return f"between {ones[-1]} and {others[-1]} on {' '.join(ones[:-1]).rstrip(',')}"
    while is_date and ":" not in first and len(ones) > 1 and ones[-1] == others[len(ones) - 1]:
        ones.pop()
    return f"between {' '.join(ones)} and {last}"


def phases_of(seconds: Array, period: float) -> tuple[str, np.ndarray]:
    """The name of one of the calendar's cycles, and where in it each date falls: "in May"."""
    dates = pd.to_datetime(np.rint(seconds).astype("datetime64[s]"))
    if period > 8 * 86400:
        return "yearly", np.asarray("in " + dates.month_name())
    if period > 2 * 86400:
        return "weekly", np.asarray("on " + dates.day_name() + "s")
    return "daily", np.asarray(dates.strftime("around %H:00"))
