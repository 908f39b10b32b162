"""Numbers that stand for "missing", such as −999.

A code looks like one, is the least or the greatest value of its column, and stands apart from
the rest. The less it looks like a code, the more evidence it needs.
"""

import re

import numpy as np

_NINES = re.compile(r"-9(\.9+)?|-?(99+(\.9+)?|[679]999+|9{3,}[78]|8888+|7777+)")
_ROUND = re.compile(r"-[1-9]00+")
_TYPE_LIMITS = (-32768, -32767, 32767, 65535, -2147483648, 2147483647)
_FILL = re.compile(
    r"-?(1|9\.9+|9\.9692\d*|3\.4028\d*|1\.7976\d*)e\+([2-9]\d|\d{3})"
)  # As in netCDF.


def find_codes(values: np.ndarray) -> list[float]:
    if not (_looks_like_code(np.fmin.reduce(values)) or _looks_like_code(np.fmax.reduce(values))):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    low, high = _leading_suspects(distinct), len(distinct) - _leading_suspects(distinct[::-1])
    rest = distinct[low:high]
    if len(rest) < 2:
        return []
    codes = []
    for outwards in (range(low - 1, -1, -1), range(high, len(distinct))):
        for i in outwards:
            if _stands_apart(float(distinct[i]), counts[i], rest, counts[low:high].max()):
                codes.append(float(distinct[i]))
            else:
                rest = np.sort(np.append(rest, distinct[i]))
    return sorted(codes)


def _looks_like_code(value: float) -> bool:
    return _is_well_known(value) or _is_spelled(value, _ROUND)


def _is_well_known(value: float) -> bool:
    return value in _TYPE_LIMITS or _is_spelled(value, _NINES) or _is_spelled(value, _FILL)


def _is_spelled(value: float, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(f"{value:.12g}"))


def _leading_suspects(values: np.ndarray) -> int:
    return next((i for i, value in enumerate(values[:3]) if not _looks_like_code(value)), 3)


def _stands_apart(code: float, repeats: int, rest: np.ndarray, most_repeats: int) -> bool:
    least, greatest = float(rest[0]), float(rest[-1])
    gap, spread = max(least - code, code - greatest), greatest - least
    only_negative = code < -90 and least >= 0
    if _is_spelled(code, _FILL):
        return abs(code) > 1e6 * max(abs(least), abs(greatest))
    if not _is_well_known(code):
        is_far = (gap > 2 * spread and len(rest) >= 5) or (only_negative and len(rest) >= 20)
        return repeats > 1 and is_far
    if repeats == 1:
        return code < -90 and gap > 3 * spread
    # A logger writes its over-range code just past the readings, where it piles up.
    piles_up = abs(code) > 999 and repeats >= 10 * most_repeats and len(rest) >= 5
    margin = 1 if code < -90 else 1.5 if code >= 999 else 3
    return gap > margin * spread or only_negative or piles_up
