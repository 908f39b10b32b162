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
