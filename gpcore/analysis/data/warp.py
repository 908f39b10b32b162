"""Transforms that make a skewed column symmetric."""

from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array


@dataclass(frozen=True)
class Warp:
    """(value − origin)^power, or its log for a power of 0. The default changes nothing.

    Below `floor`, if there is one, it goes on as a straight line, so every value has an image.
    """

    power: float = 1.0
    origin: float = 0.0
    floor: float | None = None

    @property
    def is_identity(self) -> bool:
        return self.power == 1

    @property
    def title(self) -> str:
        names = {1.0: "", 0.5: "square root", 0.0: "log"}
        return names.get(self.power, f"power {self.power:.2g}")

    def _above_origin(self, values: Array) -> Array:
        lowest = -np.inf if self.floor is None else self.floor
        return np.maximum(np.maximum(values, lowest) - self.origin, 1e-300)

    def forward(self, values: Array) -> Array:
        if self.is_identity:
            return values
        above = self._above_origin(values)
        warped = above**self.power if self.power else np.log(above)
        if self.floor is None:
            return warped
        return warped + self.slope(values) * np.minimum(values - self.floor, 0)

    def slope(self, values: Array) -> Array:
        if self.is_identity:
            return np.broadcast_to(1.0, np.shape(values))
        return (self.power or 1.0) * self._above_origin(values) ** (self.power - 1)

    def inverse(self, warped: Array) -> Array:
        if self.is_identity:
            return warped
        if self.power:
            values = self.origin + np.maximum(warped, 0) ** (1 / self.power)
        else:
            values = self.origin + np.exp(np.minimum(warped, 340))
        if self.floor is None:
            return values
        floor = np.array(self.floor)
        line = floor + (warped - self.forward(floor)) / self.slope(floor)
        return np.where(line < floor, line, values)


def _is_skewed(values: Array, least: float) -> bool:
    """Whether the skewness reaches `least`. Three levels or fewer have no shape to mend."""
    if len(np.unique(values)) <= 3:
        return False
    deviations = values - values.mean()
    deviations /= np.abs(deviations).max()
    return bool(np.mean(deviations * deviations**2) / np.mean(deviations**2) ** 1.5 >= least)


def _without_extremes(values: Array) -> Array:
    """Up to three values at each end are drawn in, as one alone can make any skewness."""
    ranks = [count := min(3, len(values) // 40), -1 - count]
    return values.clip(*np.partition(values, ranks)[ranks])


def target_warps(values: Array) -> list[Warp]:
    """The transforms worth trying on a target. If it comes near zero, zero bounds its bands."""
    if not _is_skewed(_without_extremes(values), 0.3):
        return []
    low, high = float(values.min()), float(values.max())
    if not 0 <= 2 * low <= high:
        origin = low - max(_room_for_ties(values), float(np.median(values) - low) / 4)
        return [Warp(power, origin, floor=low) for power in (0.5, 0.0)]
    is_piled_up = low == 0 or (values == low).sum() > 1 + len(values) / 50
    origin = min(0.0, low - _room_for_ties(values)) if is_piled_up else 0.0
    return [Warp(power, origin) for power in (0.5, 0.0)]


def input_warps(values: Array) -> list[Warp]:
    """The log of a skewed input, measured from a little or very little below its least value."""
    if not _is_skewed(values, 0.8):
        return []
    low, least = float(values.min()), _room_for_ties(values)
    usual = float(np.median(values) - low) / 20
    rooms = [usual, max(least, usual / 30)] if usual > 3 * least else [max(usual, least)]
    return [Warp(0.0, low - room, floor=low) for room in rooms]


def _room_for_ties(values: Array) -> float:
    """Half the width of as many values again as are tied at the least.

    An origin nearer than that would stretch the ties into a spike of density.
    """
    low = values.min()
    rank = min(2 * int((values == low).sum()), len(values)) - 1
    return float(np.partition(values, rank)[rank] - low) / 2
