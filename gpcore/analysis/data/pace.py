"""The natural units of a series, in which one set of priors serves all series."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.analysis.data.calendar import CYCLES
from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array
from gpcore.likelihoods.scale_mixture import winsorised

_FEWEST_CYCLES = 1.5  # in the span of the dates
_MOST_BEATS = 40  # in the span, where the calendar gives no beat


@dataclass(frozen=True)
class Pace:
    """All on the standardised scales."""

    periods: tuple[float, ...]  # of the calendar's cycles that the dates can show, longest first
    beat: float  # the longest of those, or else a step or a few
    step: float  # the usual gap between times
    change: float  # the root mean square change of y over one beat

    @classmethod
    def of(cls, scale: Scale, x: Array, y: Array) -> Self:
        """Of the readings y, at the values x of the input `scale`."""
        times, groups = np.unique(x, return_inverse=True)
        levels = np.bincount(groups, y) / np.bincount(groups)
        gap, span = float(np.median(np.diff(times))), float(np.ptp(times))
        periods = tuple(
            period
            for period in (each / scale.sd for each in CYCLES if scale.kind == "date")
            if 1.9 * gap < period <= span / _FEWEST_CYCLES
        )
        beat = periods[0] if periods else max(gap, span / _MOST_BEATS)
        later = times >= times[0] + 0.999 * beat
        changes = levels[later] - np.interp(times[later] - beat, times, levels)
        return cls(periods, beat, gap, max(float(np.sqrt(np.mean(winsorised(changes) ** 2))), 1e-3))
