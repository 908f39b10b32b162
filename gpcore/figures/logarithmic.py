"""Logarithmic axes. One whose column holds zeros, such as blank doses, has a place for them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array

_MOST_DECADES = 5  # below the greatest value, before the axis turns linear on its way to zero


@dataclass(frozen=True)
class LogAxis:
    """Where there are zeros, the axis is linear from 0 to `least`, and logarithmic from there."""

    least: float
    has_zero: bool = False
    gap: float = 0.5  # in decades, from zero's place to `least`

    @classmethod
    def of(cls, encoding: Encoding, scale: Scale) -> LogAxis | None:
        """None if the input cannot have one."""
        if scale.kind != "number" or scale.low < 0:
            return None
        if scale.low > 0:
            return cls(scale.low)

        def least() -> float:
            numbers = scale.numbers(encoding.dataset.frame[scale.name])
            return float(numbers[numbers > 0].min(initial=scale.high))

        found = encoding.data.observations.derived(f"least positive {scale.name}", least)
        found = max(found, scale.high / 10**_MOST_DECADES, -scale.warp.origin / 2)
        return cls(found, True, max(0.3, float(np.log10(scale.high / found)) / 6))

    def decades(self, numbers: Any) -> Array:
        """Plotly's unit for the ranges and images of such an axis."""
        numbers = np.asarray(numbers, dtype=float)
        if not self.has_zero:
            return np.log10(np.maximum(numbers, self.least * 1e-6))
        short = (numbers / self.least - 1).clip(-10, 0)
        return np.log10(np.maximum(numbers, self.least)) + self.gap * short

    def places(self, numbers: Any) -> Array:
        return 10 ** self.decades(numbers)

    def numbers(self, places: Any) -> Array:
        """The inverse of `places`."""
        places = np.asarray(places, dtype=float)
        linear = self.least * (1 + np.log10(places / self.least) / self.gap)
        return np.where(self.has_zero & (places < self.least), linear, places)

    def axis(self, linear: dict[str, Any]) -> dict[str, Any]:
        """In place of an axis whose range may have a margin that reaches below zero."""
        low, high = linear["range"]
        low, high = self.decades([max(low, 0 if self.has_zero else self.least / 1.5), high])
        low = min(low, self.decades(0 if self.has_zero else self.least))
        margin = 0.02 * (high - low)
        axis = linear | {"type": "log", "range": [float(low - margin), float(high + margin)]}
        if high - low < 1 and not self.has_zero:
            return axis
        powers = 10.0 ** np.arange(float(np.floor(low)), float(high) + 1)
        steps = [1, 2, 5] if high - low < 2.5 else [1, 3] if high - low < 3.5 else [1]
        ticks = np.outer(powers, steps).ravel()
        if self.has_zero:
            ticks = np.append(0, ticks[ticks > 0.99 * self.least])
        return axis | {"tickvals": self.places(ticks), "ticktext": [f"{t:,g}" for t in ticks]}

    def trace(self, trace: dict[str, Any], name: str) -> dict[str, Any]:
        """With its values of "x" or "y" in their places. Hover text keeps the true ones."""
        placed = trace | {name: self.places(trace[name])}
        template = trace.get("hovertemplate") or ""
        if self.has_zero and "%{x}" in template:
            placed["hovertext"] = [f"{each:.4g}" for each in trace[name]]
            placed["hovertemplate"] = template.replace("%{x}", "%{hovertext}")
        return placed

    def shape(self, shape: dict[str, Any], name: str) -> dict[str, Any]:
        if shape.get(f"{name}ref", "").endswith("domain"):
            return shape
        return shape | {end: float(self.places(shape[end])) for end in (f"{name}0", f"{name}1")}


class Logs(NamedTuple):
    """Those of a panel's axes that are logarithmic."""

    x: LogAxis | None = None
    y: LogAxis | None = None

    @classmethod
    def of(cls, encoding: Encoding, scale: Scale, x: bool | None = None, y: bool = False) -> Logs:
        """As wished, where the values allow it. By default, an input is as the model sees it."""
        is_log = scale.warp.power == 0 if x is None else x
        low = encoding.target.low
        return cls(
            LogAxis.of(encoding, scale) if is_log else None, LogAxis(low) if y and low > 0 else None
        )


LINEAR = Logs()
