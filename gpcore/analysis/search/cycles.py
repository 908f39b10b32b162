"""Which cycles are worth a try: the calendar's first, then those that the periodogram shows."""

from collections.abc import Sequence

import numpy as np

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array
from gpcore.model.inference import gaussian_problem
from gpcore.model.periodogram import Peak, strongest_peaks

_MOST_CYCLES = 3
_MOST_CELLS = 100_000  # in which to look for them, over several inputs
_STEPS_IN_A_DAY = 24, 48, 96, 144, 288, 1440  # from hours to minutes


def likely_cycles(fit: Fit) -> list[tuple[int, Peak]]:
    """Each with the position of its input."""
    encoding, numeric, time = fit.encoding, fit.encoding.numeric, fit.encoding.time
    if encoding.coordinates:
        numeric = [i for i in numeric if i not in encoding.coordinates.positions]
    rows = gaussian_problem(fit.model, encoding.data).observations
    if len(numeric) > 1:
        rows = rows.take(slice(_MOST_CELLS // len(numeric)))
    known = list(encoding.pace(time).periods) if time is not None else []
    # A short series is quick to try. Among several inputs, each one's effect is the others' noise.
    least = 2.0 if len(numeric) > 1 or known else min(0.4 + len(rows) / 1500, 1.0)
    found = [
        (position, peak)
        for position in numeric
        if encoding.inputs[position].warp.is_linear
        if len(numeric) == 1 or len(np.unique(rows.x[:, position])) >= 20
        for peak in strongest_peaks(rows.x[:, position], rows.y, _MOST_CYCLES)
        if peak.prominence > least
    ]
    found.sort(key=lambda each: -each[1].variance)
    if time is None:
        return found[:_MOST_CYCLES]
    x = encoding.x[:, time]
    if encoding.inputs[time].kind == "number":
        known = _week_and_day([peak.period for _, peak in found], x)
    others = [
        (at, p) for at, p in found if at != time or not _is_harmonic(p.period, known, np.ptp(x))
    ]
    # Where a week holds days, it shapes each of them, and so is sharp.
    orders = [7 if np.isclose(period / 7, known).any() else 1 for period in known]
    calendar = [
        (time, Peak(period, 0.1, np.inf, n)) for period, n in zip(known, orders, strict=True)
    ]
    return [*reversed(calendar), *others][: _MOST_CYCLES + bool(known)]


def _week_and_day(periods: Sequence[float], x: Array) -> list[float]:
    """Their periods, if a cycle shows that the even steps of x are hours or minutes."""
    step = float(np.median(np.diff(np.unique(x))))
    days = (p for p in periods for n in _STEPS_IN_A_DAY if abs(p / step / n - 1) < 0.005)
    day = next(days, None)
    return [each for each in (7 * day, day) if 2 * each <= np.ptp(x)] if day else []


def _is_harmonic(period: float, fundamentals: Sequence[float], span: float) -> bool:
    """Whether it makes the same number of turns across the span as a harmonic, to within one."""
    orders = np.array(fundamentals) / period
    turns_apart = np.abs(orders - orders.round()) * span / np.array(fundamentals)
    return bool(((turns_apart < 1 + 0.002 * span / period) & (orders > 0.5) & (orders < 30)).any())
