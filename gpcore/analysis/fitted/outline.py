"""The broad shape of a curve along one input: where it turns, and how it bends."""

from dataclasses import dataclass

import numpy as np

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
    def has_one_way(self) -> bool:
        """Whether most of its range lies between its two ends."""
        return bool(abs(self.heights[-1] - self.heights[0]) > 0.65 * np.ptp(self.heights))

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
