"""The broad shape of the fitted curve along one input: where it turns, and how it bends."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, own_rng

_STEPS, _ROWS = 60, 32
_LEAST_TURN = 0.12  # of the curve's range
_FEW_VALUES = 12


@dataclass(frozen=True, eq=False)
class Outline:
    """The leading model's curve, averaged over the other inputs and over a turn of any cycle."""

    z: Array  # standardised values of the input
    numbers: Array  # the same, in its own numbers
    heights: Array  # in y's units
    window: float  # the standardised width over which each height is averaged

    @classmethod
    def of(cls, fit: Fit, position: int) -> Self:
        encoding, rng = fit.encoding, own_rng()
        rows = encoding.of_subject(encoding.x[rng.permutation(len(encoding.x))[:5000]])
        scale = encoding.inputs[position]
        low, high = scale.standardise(np.array([scale.low, scale.high]))
        periods = (each.period for each in fit.cycles if each.position == position)
        window = max((each for each in periods if each < (high - low) / 2), default=0.0)
        values = np.unique(rows[:, position].clip(low, high))
        if len(encoding.numeric) > 1 and len(values) > _FEW_VALUES and position != encoding.time:
            # The extremes of one input seldom meet all values of the others.
            inner = np.quantile(rows[:, position], [0.025, 0.975], method="nearest")
            low, high = inner if inner[0] < inner[1] else (low, high)
        count = _ROWS if window or len(encoding.inputs) > 1 else 1
        if window:
            z = np.linspace(low + window / 2, high - window / 2, _STEPS)
        else:
            # Where the rows are, so that a narrow peak is not stepped over.
            inside = np.unique([low, *values[(low < values) & (values < high)], high])
            z = inside[np.unique(np.linspace(0, len(inside) - 1, 2000 // count).astype(int))]
        x = np.tile(np.resize(rows, (count, encoding.width)), (len(z), 1))
        x[:, position] = (z[:, None] + window * ((np.arange(count) + 0.5) / count - 0.5)).ravel()
        f = fit.posterior.solution.mean(x) + encoding.offset
        heights = fit.response_at(x).average(f).reshape(len(z), count).mean(axis=1)
        return cls(z, scale.restore(z), heights, window)

    @property
    def landmarks(self) -> list[int]:
        """The positions of its ends, and of the peaks and troughs that stand out between them."""
        y, least = self.heights, _LEAST_TURN * np.ptp(self.heights)
        turns, way, top, bottom = [], 0, 0, 0
        for at, height in enumerate(y):
            top, bottom = at if height > y[top] else top, at if height < y[bottom] else bottom
            if way >= 0 and y[top] - height > least:
                turns += [top] * (way != 0)
                way, bottom = -1, at
            elif way <= 0 and height - y[bottom] > least:
                turns += [bottom] * (way != 0)
                way, top = 1, at
        return [0, *turns, len(y) - 1]

    @property
    def bend(self) -> str:
        """How a curve that goes one way does so, such as "levelling off"; or ""."""
        net = self.heights[-1] - self.heights[0]
        if len(self.z) < 4 or net == 0:
            return ""
        along = (self.numbers - self.numbers[0]) / np.ptp(self.numbers)
        done = (self.heights - self.heights[0]) / net
        if np.abs(done - along).max() < 0.04:
            return "at a steady rate"
        first, middle, last = np.diff(np.interp([0, 0.25, 0.75, 1], along, done)) / [
            0.25,
            0.5,
            0.25,
        ]
        if max(first, last) < 0.4 * middle:
            return "mostly in the middle of that range"
        if last < 0.25 and first > last:
            return "levelling off"
        if first > 1.5 * last and first >= middle >= last:
            return "ever more slowly"
        return "ever faster" if last > 1.5 * first and last >= middle >= first else ""
