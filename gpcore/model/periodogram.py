"""Periods that stand out in irregularly spaced data."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from gpcore import progress
from gpcore.arrays import Array

_MOST_BINS = 2**20
_OVERSAMPLING = 6  # frequencies for each cycle across the span
_FEWEST_CYCLES = 1.8
_HARMONICS = 12


@dataclass(frozen=True)
class Peak:
    period: float
    variance: float  # of its sinusoid
    stands_out: bool  # from the frequencies around it, by more than chance


def strongest_periods(x: Array, y: Array, count: int = 3) -> list[float]:
    """The periods of `strongest_peaks`."""
    return [peak.period for peak in strongest_peaks(x, y, count)]


def strongest_peaks(x: Array, y: Array, count: int = 3) -> list[Peak]:
    """The fundamentals of y's periodogram, after a cubic trend is removed.

    Each cycle is subtracted before the next is sought, which takes its aliases with it.
    """
    gaps = np.diff(np.unique(x))
    if len(gaps) < 7:
        return []
    span = float(gaps.sum())
    position = (x - x.min()) / span
    # Rounding must not decide the size of the grid, or x's units would.
    bins = int(min(8 * span / np.median(gaps), 64 * len(gaps), _MOST_BINS) + 0.25)
    residual = y - np.polynomial.Chebyshev.fit(position, y, 3)(position)
    cycles = np.arange(_OVERSAMPLING * bins // 16) / _OVERSAMPLING  # up to the Nyquist frequency
    is_open = cycles >= _FEWEST_CYCLES
    peaks: list[Peak] = []
    while len(peaks) < count:
        progress.report("Looking for cycles", len(peaks) / count)
        power = _power(position, residual, bins)[: len(cycles)]
        is_peak = is_open & (power > np.roll(power, 1)) & (power > np.roll(power, -1))
        is_peak[-1] = False
        if not is_peak.any():
            break
        stands_out = is_peak & (power > (np.log(len(gaps)) + 3) * _background(power))
        at = _fundamental(power, stands_out if stands_out.any() else is_peak)
        frequency = _summit(power, at) / _OVERSAMPLING
        peaks.append(Peak(span / frequency, float(power[at]), bool(stands_out[at])))
        harmonics = int(np.clip(min(cycles[-1] / frequency, len(gaps) / 16), 1, _HARMONICS))
        residual = _without_cycle(frequency * position, residual, harmonics)
        nearest = frequency * np.rint(cycles / frequency).clip(1, _HARMONICS)
        is_open &= np.abs(cycles - nearest) > min(frequency / 4, 1 + frequency / 200)
    return peaks


def _power(position: Array, y: Array, bins: int) -> Array:
    """The variance of the best sinusoid at each frequency."""
    size = fft.next_fast_len(bins, real=True)
    binned = np.bincount((position * size + 0.4999).astype(np.intp), y)
    return 2 * np.abs(fft.rfft(binned, _OVERSAMPLING * size) / len(y)) ** 2 + 1e-300


def _background(power: Array) -> Array:
    """The mean power that chance gives, from medians over two octaves: trends make it slope."""
    knots = np.geomspace(_OVERSAMPLING, len(power), 24)
    reach = 12 * _OVERSAMPLING
    medians = [np.median(power[int(at / 2) : int(max(2 * at, reach))]) for at in knots]
    frequencies = np.log(np.arange(len(power)).clip(1))
    return np.exp(np.interp(frequencies, np.log(knots), np.log(medians))) / np.log(2)


def _fundamental(power: Array, is_peak: np.ndarray) -> int:
    """The highest peak, or the lowest of which it is a harmonic, unless that is far weaker."""
    peaks = np.flatnonzero(is_peak)
    top = peaks[power[peaks].argmax()]
    order = np.rint(top / peaks).clip(1)
    divides = np.abs(top / order - peaks) <= _OVERSAMPLING / 4
    return int(peaks[divides & (power[peaks] >= (order / 25) ** 2 * power[top])][0])


def _summit(power: Array, at: int) -> float:
    """The top of the parabola through a peak and its neighbours."""
    before, top, after = np.log(power[at - 1 : at + 2])
    return float(at + 0.5 * (before - after) / min(before - 2 * top + after, -1e-12))


def _without_cycle(turns: Array, y: Array, harmonics: int) -> Array:
    wave = first = np.exp(2j * np.pi * turns)
    for _ in range(harmonics):
        basis = np.array([wave.real, wave.imag])
        y = y - np.linalg.lstsq(basis @ basis.T, basis @ y, rcond=1e-6)[0] @ basis
        wave = wave * first
    return y
