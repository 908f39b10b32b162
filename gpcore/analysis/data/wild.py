"""Values that lie far from all the rest of their column, such as −9999 for "missing"."""

import numpy as np

from gpcore.arrays import Array

FEWEST_ROWS = 10
_GAP = 3.0  # in ranges of the ordinary values


def most_wild(rows: int) -> int:
    return max(2, rows // 10)


def ordinary_range(values: Array) -> tuple[float, float]:
    """The least and greatest value, but for up to a tenth of them that lie beyond a wide gap."""
    whole, most = (float(values.min()), float(values.max())), most_wild(len(values))
    middle = np.quantile(values[:: 1 + len(values) // 10_000], [0.25, 0.75])
    if len(values) < FEWEST_ROWS or whole[1] - whole[0] < 2 * (1 + _GAP) * np.ptp(middle):
        return whole
    outwards = values[np.argsort(np.abs(values - middle.mean()))]
    low, high = (end.accumulate(outwards)[-most - 1 :] for end in (np.minimum, np.maximum))
    ranges = high - low
    for at in np.flatnonzero(ranges[1:] > (1 + _GAP) * ranges[:-1]):
        if _has_scatter(outwards[: len(values) - most + at], wild=int(most - at)):
            return float(low[at]), float(high[at])
    return whole


def _has_scatter(ordinary: Array, wild: int) -> bool:
    """Whether these show a range. A few odd rows among many equal ones do not."""
    counts = np.unique_counts(ordinary).counts
    return len(counts) > 3 or len(ordinary) - int(counts.max()) >= max(5, 3 * wild)
