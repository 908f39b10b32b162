"""Numbers that stand for "missing", such as −999.

A code is among the least or the greatest values of its column, and stands apart from the rest.
The less it looks like a code, the more evidence it needs.
"""

import re

import numpy as np

_NINES = re.compile(r"-(9(\.9+)?|0\.99+|999\.25)|-?(99+(\.9+)?|[679]999+|9{3,}[78]|8888+|7777+)")
_ROUND = re.compile(r"-([1-9]|99)00+")
_TYPE_LIMITS = (-32768, -32767, 32767, 65535, -2147483648, 2147483647)
# As in netCDF, and from instruments that are out of range.
_FILL = re.compile(r"-?(1|9\.9+1?|9\.9692\d*|3\.4028\d*|1\.7976\d*)e\+([2-9]\d|\d{3})")
_LOW = -90  # Few quantities go below this, and many codes do.


def blank_codes(values: np.ndarray) -> dict[float, int]:
    """Replace the codes with NaN, in place, and say how many of each there were."""
    below, rest = _peel(values, np.fmin)
    above, rest = _peel(rest, np.fmax)
    codes = {}
    for value, repeats in [*reversed(below.items()), *reversed(above.items())]:
        if _stands_apart(value, repeats, rest):
            codes[value] = repeats
            values[values == value] = np.nan
        else:
            rest = np.append(rest, value)
    return dict(sorted(codes.items()))


def _peel(values: np.ndarray, extreme: np.ufunc) -> tuple[dict[float, int], np.ndarray]:
    """The suspects at one end, outermost first, with their counts; and the other values."""
    suspects: dict[float, int] = {}
    while len(suspects) < 3:
        value = float(extreme.reduce(values, initial=np.nan))
        is_known = _is_well_known(value) or np.isinf(value)
        if not (is_known or (value < _LOW and extreme is np.fmin)):
            break
        is_other = values != value
        repeats = len(values) - int(np.count_nonzero(is_other))
        if repeats == 1 and not (is_known and (value < _LOW or value > 1e19)):
            break
        if np.isfinite(value):
            suspects[value] = repeats
        values = values[is_other]
    return suspects, values


def _is_well_known(value: float) -> bool:
    return value in _TYPE_LIMITS or _is_spelled(value, _NINES) or _is_spelled(value, _FILL)


def _is_spelled(value: float, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(f"{value:.12g}"))


def _stands_apart(code: float, repeats: int, rest: np.ndarray) -> bool:
    least, greatest = (float(end.reduce(rest, initial=np.nan)) for end in (np.fmin, np.fmax))
    if _is_spelled(code, _FILL):
        return not abs(code) <= 1e6 * max(abs(least), abs(greatest))
    if not least < greatest:
        return code < _LOW and _is_well_known(code) and repeats > 2
    gap, spread = max(least - code, code - greatest), greatest - least
    only_negative = code < 0 <= least
    if not _is_well_known(code):
        if gap > 2 * spread:
            return len(_counts(rest)) >= 5
        return only_negative and _is_spelled(code, _ROUND) and len(_counts(rest)) >= 20
    if repeats == 1:
        return gap > 3 * spread
    margin = 1 if code < _LOW else 1.5 if code >= 999 else 3
    return gap > margin * spread or only_negative or _piles_up(code, repeats, rest)


def _piles_up(code: float, repeats: int, rest: np.ndarray) -> bool:
    """A logger writes its over-range code just past the readings."""
    if abs(code) <= 999 or repeats < 10:
        return False
    counts = _counts(rest)
    return len(counts) >= 5 and repeats >= 10 * counts.max()


def _counts(values: np.ndarray) -> np.ndarray:
    """How often each distinct value occurs."""
    return np.unique_counts(values[~np.isnan(values)]).counts
