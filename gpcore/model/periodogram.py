"""Periods that stand out in irregularly spaced data.

Here, a position runs from 0 to 1 across the data, and a frequency counts cycles across them.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from gpcore import progress
from gpcore.arrays import Array

_MOST_BINS = 2**20
_OVERSAMPLING = 6  # frequencies for each cycle across the span
_FEWEST_CYCLES = 1.8
_HARMONICS = 12
_LOW_ORDER = 4  # Harmonics up to this one are taken for part of their fundamental's shape.


@dataclass(frozen=True)
class Peak:
    period: float
    variance: float  # of its strongest sinusoid
    prominence: float  # over the frequencies around it; chance seldom gives more than 1
    order: int = 1  # the harmonic in which the cycle is strongest


def strongest_periods(x: Array, y: Array, count: int = 3) -> list[float]:
    """The periods of `strongest_peaks`."""
    return [peak.period for peak in strongest_peaks(x, y, count)]


def strongest_peaks(x: Array, y: Array, count: int = 3) -> list[Peak]:
    """The fundamentals of y's periodogram, after a cubic trend is removed.

    Each cycle is subtracted before the next is sought, which takes its aliases with it.
    """
    x, y = _merged(x, y)
    if len(x) < 8:
        return []
    span = float(x[-1] - x[0])
    position = (x - x[0]) / span
    # Rounding must not decide the size of the grid, or x's units would.
    bins = int(min(8 / np.median(np.diff(position)), 64 * len(x), _MOST_BINS) + 0.25)
    bins = fft.next_fast_len(bins, real=True)
    residual = y - np.polynomial.Chebyshev.fit(position, y, 3)(position)
    is_open = np.arange(_OVERSAMPLING * bins // 16) >= _FEWEST_CYCLES * _OVERSAMPLING
    peaks: list[Peak] = []
    while len(peaks) < count:
        progress.report("Looking for cycles", len(peaks) / count)
        power = _power(position, residual, bins)
        if not (heights := power * (is_open & _is_peak(power))).any():
            break
        top, prominence, others = _choose(position, residual, bins, power, heights)
        frequency = _summit(power, top)
        order = _order(frequency, others * is_open)
        frequency /= order
        peaks.append(Peak(span / frequency, float(power[top]), prominence, order))
        harmonics = _harmonics(power, frequency, most=min(len(x) // 16, _HARMONICS))
        residual = _without_cycle(frequency * position, residual, harmonics)
        is_open &= ~_is_near_harmonic(len(power), frequency, max(harmonics, _LOW_ORDER * order))
    return peaks


def _choose(
    position: Array, y: Array, bins: int, power: Array, heights: Array
) -> tuple[int, float, Array]:
    """The highest peak or, if that is only a trend's, the highest that stands out.

    Gives its place, its prominence, and the clear peaks left without it, as shares of its height.
    """
    chance = np.log(len(y)) + 3  # The greatest of n exponential variables is about log n.
    prominences = heights / (chance * _background(power))
    for top in (int(heights.argmax()), int((heights * (prominences > 1)).argmax())):
        rest = _power(position, _without_cycle(_summit(power, top) * position, y, 1), bins)
        background = _background(rest)  # A strong cycle leaks into its own background.
        prominence = max(prominences[top], power[top] / (2 * chance * background[top]))
        if prominence > 1 or prominences.max() <= 1:
            break
    return top, float(prominence), rest * (_is_peak(rest) & (rest > 7 * background)) / power[top]


def _merged(x: Array, y: Array) -> tuple[Array, Array]:
    """Sorted means of the rows at each x, or of neighbours too close for the bins to resolve."""
    distinct, groups = np.unique(x, return_inverse=True)
    groups //= 1 + 8 * len(distinct) // _MOST_BINS
    counts = np.bincount(groups)
    return np.bincount(groups, x - distinct[0]) / counts, np.bincount(groups, y) / counts


def _power(position: Array, y: Array, bins: int) -> Array:
    """The variance of the best sinusoid at each frequency, up to a cycle in 16 bins."""
    binned = np.bincount((position * bins + 0.4999).astype(np.intp), y)
    spectrum = fft.rfft(binned, _OVERSAMPLING * bins)[: _OVERSAMPLING * bins // 16]
    return 2 * np.abs(spectrum / len(y)) ** 2 + 1e-300


def _background(power: Array) -> Array:
    """The mean power that chance gives, from medians over two octaves: trends make it slope."""
    knots = np.geomspace(_OVERSAMPLING, len(power), 24)
    reach = 12 * _OVERSAMPLING
    medians = [np.median(power[int(at / 2) : int(max(2 * at, reach))]) for at in knots]
    frequencies = np.log(np.arange(len(power)).clip(1))
    return np.exp(np.interp(frequencies, np.log(knots), np.log(medians))) / np.log(2)


def _is_peak(power: Array) -> np.ndarray:
    return np.pad((power[1:-1] > power[:-2]) & (power[1:-1] > power[2:]), 1)


def _summit(power: Array, at: int) -> float:
    """The frequency at the top of the parabola through a peak and its neighbours."""
    before, top, after = np.log(power[at - 1 : at + 2])
    return (
        float(at + 0.5 * (before - after) / min(before - 2 * top + after, -1e-12)) / _OVERSAMPLING
    )


def _height_near(heights: Array, frequency: float, share: float) -> float:
    """The greatest of `heights` within that share of a frequency, or within a quarter cycle."""
    reach = max(0.25, share * frequency)
    low, high = np.ceil(np.array([frequency - reach, frequency + reach]) * _OVERSAMPLING).clip(0)
    return float(heights[int(low) : int(high)].max(initial=0))


def _order(frequency: float, heights: Array) -> int:
    """Which harmonic `frequency` is. `heights` are those of the other peaks, as shares of its."""
    for order in range(_LOW_ORDER, 1, -1):
        if _height_near(heights, frequency / order, 0.002) > (order / 15) ** 2:
            return order
    return 1


def _harmonics(power: Array, frequency: float, most: int) -> int:
    """How many harmonics belong to a cycle: one that towers over those before it does not."""
    step = frequency * _OVERSAMPLING
    heights = power[np.arange(step, len(power) - 0.5, step).round().astype(int)][: max(most, 1)]
    heights = heights * np.arange(1, len(heights) + 1) ** 2  # Even a sawtooth's stay level then.
    for order in range(_LOW_ORDER, len(heights)):
        if heights[order] > 4 * heights[:order].max():
            return order
    return len(heights)


def _is_near_harmonic(count: int, frequency: float, harmonics: int) -> np.ndarray:
    """A cycle that drifts has broad peaks, which subtraction leaves behind."""
    frequencies = np.arange(count) / _OVERSAMPLING
    nearest = frequency * np.rint(frequencies / frequency).clip(1, harmonics)
    return np.abs(frequencies - nearest) <= np.minimum(frequency / 4, 1 + nearest / 50)


def _without_cycle(turns: Array, y: Array, harmonics: int) -> Array:
    wave = first = np.exp(2j * np.pi * turns)
    for _ in range(harmonics):
        basis = np.array([wave.real, wave.imag])
        y = y - np.linalg.lstsq(basis @ basis.T, basis @ y, rcond=1e-6)[0] @ basis
        wave = wave * first
    return y
