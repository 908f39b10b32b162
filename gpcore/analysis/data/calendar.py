"""What the calendar tells of dates, which here are seconds since 1970."""

import numpy as np

from gpcore.arrays import Array

DAY = 86_400.0
YEAR = 365.2425 * DAY
CYCLES = YEAR, 7 * DAY, DAY

_ERA = 400 * YEAR  # after which the calendar repeats
_STARTS = np.arange(4801).astype("datetime64[M]").astype("datetime64[s]").astype(float)
_EVEN_STARTS = np.arange(4801) * (YEAR / 12)


def in_even_months(seconds: Array) -> Array:
    """On a clock that gives every month a twelfth of a year."""
    eras, rest = np.divmod(seconds, _ERA)
    return eras * _ERA + np.interp(rest, _STARTS, _EVEN_STARTS)


def from_even_months(seconds: Array) -> Array:
    eras, rest = np.divmod(seconds, _ERA)
    return eras * _ERA + np.interp(rest, _EVEN_STARTS, _STARTS)


def place_in_month(seconds: Array) -> float | None:
    """The time from the start of a month to nine dates in ten, if they share one.

    It is negative for dates such as month ends, which count back from the next month.
    """
    rest = np.round(seconds[:: 1 + len(seconds) // 10_000] % _ERA)
    months = np.searchsorted(_STARTS, rest, side="right").clip(max=4800)
    for starts in _STARTS[months - 1], _STARTS[months]:
        places, counts = np.unique(rest - starts, return_counts=True)
        if counts.max() >= 0.9 * len(rest):
            return float(places[counts.argmax()])
    return None
