"""The broad shape of a curve along one input: where it turns, and how it bends."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array

STEADY = "at a steady rate"
_LEAST_TURN = 0.12  # of the curve's range


@dataclass(frozen=True, eq=False)
class Outline:
    """Heights in order along the input."""

    z: Array  # standardised values of the input
    numbers: Array  # the same, in its own numbers
    heights: Array  # in y's units
    window: float = 0.0  # the standardised width over which each height is averaged

    @classmethod
    def of(cls, scale: Scale, z: Array, heights: Array) -> Self:
        """From heights at standardised values in any order."""
        z, rows = np.unique(z, return_index=True)
        return cls(z, scale.restore(z), heights[rows])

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
    def run(self) -> tuple[int, int] | None:
        """If it mostly goes one way, from where to where: its ends, or else its extremes."""
        y = self.heights
        if self.landmarks[2:] and abs(np.corrcoef(np.arange(len(y)), y)[0, 1]) < 0.8:
            return None
        if abs(y[-1] - y[0]) >= 0.65 * np.ptp(y):
            return 0, len(y) - 1
        first, last = sorted((int(y.argmin()), int(y.argmax())))
        return first, last

    @property
    def way(self) -> str:
        """Of its `run`: "rises" or "falls"; or ""."""
        if not (run := self.run):
            return ""
        return "rises" if self.heights[run[1]] > self.heights[run[0]] else "falls"

    @property
    def bend(self) -> str:
        """How a curve that goes one way does so, such as "levelling off"; or ""."""
        net = self.heights[-1] - self.heights[0]
        if len(self.z) < 4 or net == 0:
            return ""
        if self.landmarks[2:]:
            return "unevenly"
        along = (self.numbers - self.numbers[0]) / np.ptp(self.numbers)
        done = (self.heights - self.heights[0]) / net
        if np.abs(done - along).max() < 0.04:
            return STEADY
        cuts = [0, 0.25, 0.75, 1]  # The rates below are multiples of the average rate.
        first, middle, last = np.diff(np.interp(cuts, along, done)) / np.diff(cuts)
        if max(first, last) < 0.4 * middle:
            return "fastest in the middle"
        if last < 0.25 and first > last:
            return "levelling off"
        if first > 1.5 * last and first >= middle >= last:
            return "ever more slowly"
        return "ever faster" if last > 1.5 * first and last >= middle >= first else ""
