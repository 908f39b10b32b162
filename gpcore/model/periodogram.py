"""Periods that stand out in irregularly spaced data."""

import numpy as np
from scipy import fft

from gpcore.arrays import Array

_MOST_BINS = 2**20


def strongest_periods(x: Array, y: Array, count: int = 3) -> list[float]:
    """The periods of the highest peaks of y's periodogram, after a cubic trend is removed."""
    gaps = np.diff(np.unique(x))
    if len(gaps) < 5:
        return []
    span, gap = gaps.sum(), np.median(gaps)
    position = (x - x.min()) / span
    residual = y - np.polynomial.Chebyshev.fit(position, y, 3)(position)
    bins = int(min(8 * span / gap, _MOST_BINS))
    binned = np.bincount(np.rint(position * bins).astype(np.intp), residual)
    size = fft.next_fast_len(8 * bins, real=True)
    power = np.abs(fft.rfft(binned, size)) ** 2
    cycles = np.arange(len(power)) * bins / size  # across the span
    is_peak = (power > np.roll(power, 1)) & (power >= np.roll(power, -1))
    peaks = np.flatnonzero(is_peak & (cycles >= 1.5) & (cycles <= bins / 16))
    return (span / cycles[peaks[np.argsort(-power[peaks])[:count]]]).tolist()
