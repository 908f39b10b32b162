"""Transforms that make a skewed column symmetric, or keep a wild value from dwarfing the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gpcore.analysis.data.calendar import from_even_months, in_even_months
from gpcore.analysis.data.wild import ordinary_range
from gpcore.arrays import Array
from gpcore.errors import InputError

POWERS = {"none": 1.0, "sqrt": 0.5, "log": 0.0}


@dataclass(frozen=True)
class Warp:
    """(value − origin)^power, or its log for a power of 0. The default changes nothing.

    Args:
        power: 1 for no transform, 0.5 for the square root and 0 for the log.
        origin: the value from which the power is taken.
        floor: below it the transform goes on as a straight line, so every value has an image.
        fences: for an input, two values. Any distance beyond them is first shrunk to its log.
        monthly: for dates that come so many seconds into each month. They are put at equal steps.
        eastward: whether longitudes are counted from 0 to 360, which `Scale.numbers` sees to.
    """

    power: float = 1.0
    origin: float = 0.0
    floor: float | None = None
    fences: tuple[float, float] | None = None
    monthly: float | None = None
    eastward: bool | None = None

    @property
    def is_linear(self) -> bool:
        """Whether it keeps the column's own units."""
        return self.power == 1

    @property
    def title(self) -> str:
        names = {1.0: "", 0.5: "square root", 0.0: "log"}
        return names.get(self.power, f"power {self.power:.2g}")

    def _beyond_fences(self, values: Array, squeeze: Callable[[Array], Array]) -> Array:
        if self.fences is None:
            return values
        inside, unit = np.clip(values, *self.fences), (self.fences[1] - self.fences[0]) / 20
        return inside + np.sign(values - inside) * unit * squeeze(np.abs(values - inside) / unit)

    def _above_origin(self, values: Array) -> Array:
        lowest = -np.inf if self.floor is None else self.floor
        return np.maximum(np.maximum(values, lowest) - self.origin, 1e-300)

    def _powered(self, values: Array) -> Array:
        above = self._above_origin(values)
        return above**self.power if self.power else np.log(above)

    def forward(self, values: Array) -> Array:
        if self.monthly is not None:
            values = in_even_months(values - self.monthly)
        values = self._beyond_fences(values, np.log1p)
        if self.is_linear:
            return values
        if self.floor is None:
            return self._powered(values)
        return self._powered(values) + self.slope(values) * np.minimum(values - self.floor, 0)

    def slope(self, values: Array) -> Array:
        """Within the fences."""
        if self.is_linear:
            return np.broadcast_to(1.0, np.shape(values))
        return (self.power or 1.0) * self._above_origin(values) ** (self.power - 1)

    def inverse(self, warped: Array) -> Array:
        values = warped if self.is_linear else self._unpowered(warped)
        values = self._beyond_fences(values, lambda logs: np.expm1(np.minimum(logs, 340)))
        return values if self.monthly is None else from_even_months(values) + self.monthly

    def _unpowered(self, warped: Array) -> Array:
        if self.power:
            values = self.origin + np.maximum(warped, 0) ** (1 / self.power)
        else:
            values = self.origin + np.exp(np.minimum(warped, 300))
        if self.floor is None:
            return values
        floor = np.array(self.floor)
        line = floor + (warped - self._powered(floor)) / self.slope(floor)
        return np.where(line < floor, line, values)


def _is_skewed(values: Array, least: float) -> bool:
    """Whether the skewness reaches `least`. Three levels or fewer have no shape to mend."""
    if len(np.unique(values)) <= 3:
        return False
    deviations = values - values.mean()
    deviations /= np.abs(deviations).max()
    return bool(np.mean(deviations * deviations**2) / np.mean(deviations**2) ** 1.5 >= least)


def _winsorised(values: Array) -> Array:
    """Winsorise up to three values at each end, as one alone can make any skewness."""
    ranks = [count := min(3, len(values) // 40), -1 - count]
    return values.clip(*np.partition(values, ranks)[ranks])


def target_warps(values: Array, is_limit: np.ndarray | None = None) -> list[Warp]:
    """The transforms worth trying on a target: none unless it is skewed, or cut off by limits."""
    ordinary = _ordinary(values)
    has_limits = is_limit is not None and values.min() > 0
    if not has_limits and not _is_skewed(_winsorised(ordinary), 0.3):
        return []
    if is_limit is not None:  # Readings at one limit are not tied.
        values = np.append(values[~is_limit], np.unique(values[is_limit]))
    return [target_warp(values, power) for power in (0.5, 0.0)]


def growth_warps(values: Array) -> list[Warp]:
    """For a series, whose swings may grow with its level whether or not it is skewed."""
    has_range = 0 < 1.2 * values.min() < values.max()
    return [Warp(0.5), Warp(0.0)] if has_range else target_warps(values)


def target_warp(values: Array, power: float) -> Warp:
    """That power of the target, measured from zero if it comes near zero, so bands stay positive.

    Otherwise the origin lies just below the data. Ties at the least value move it further down.
    """
    ordinary = _ordinary(values)
    low, high = float(ordinary.min()), float(ordinary.max())
    if not 0 <= 2 * low <= high:
        origin = low - max(_room_for_ties(ordinary), float(np.median(ordinary) - low) / 4)
        return Warp(power, origin, floor=low)
    is_piled_up = low == 0 or (ordinary == low).sum() > 1 + len(ordinary) / 50
    origin = min(0.0, low - _room_for_ties(ordinary)) if is_piled_up else 0.0
    return Warp(power, origin, floor=low if values.min() < low else None)


def named_warp(values: Array, name: str | Warp | None) -> Warp:
    """The transform that a user asks for. It is the plain one wherever the values allow that."""
    if isinstance(name, Warp):
        return name
    if (name or "none") not in POWERS:
        raise InputError(f"A transform is one of {list(POWERS)} or a Warp, not {name!r}.")
    power = POWERS[name or "none"]
    is_plain = power == 1 or values.min() > 0
    return Warp(power) if is_plain else target_warp(values, power)


def fenced(values: Array) -> Warp:
    """The transform that draws in an input's wild values; the default one if it has none."""
    low, high = ordinary_range(values)
    if (low, high) == (values.min(), values.max()):
        return Warp()
    return Warp(fences=(low - (high - low) / 2, high + (high - low) / 2))


def dilution_warp(values: Array) -> Warp | None:
    """The log of an input whose few values rise by about equal factors, perhaps after a blank."""
    levels = np.unique(values[:100_000])
    doses = levels[levels > 0]
    if levels[0] < 0 or not 4 <= len(doses) <= 40 or doses[-1] < 30 * doses[0]:
        return None
    steps = np.diff(np.log(doses))
    if steps.max() > 2.5 * np.median(steps) or steps.min() < np.median(steps) / 2.5:
        return None
    return Warp(0.0, 0.0 if levels[0] else -doses[0] / 2, floor=float(levels[0]))


def _ordinary(values: Array) -> Array:
    low, high = ordinary_range(values)
    return values[(low <= values) & (values <= high)]


def input_warps(values: Array) -> list[Warp]:
    """The log of a skewed input, with and without its wild values drawn in."""
    if dilution_warp(values):
        return []  # Its design has settled that.
    if (fence := fenced(values)).fences is None:
        return _logs(values)
    within = [replace(each, fences=fence.fences) for each in _logs(_ordinary(values))]
    return [Warp(), *_logs(values), *within]


def _logs(values: Array) -> list[Warp]:
    """The logs to try on a skewed input, from one or two origins just below its least value."""
    if not _is_skewed(values, 0.8):
        return []
    low, least = float(values.min()), _room_for_ties(values)
    usual = float(np.median(values) - low) / 20
    rooms = [usual, max(least, usual / 30)] if usual > 3 * least else [max(usual, least)]
    return [Warp(0.0, low - room, floor=low) for room in rooms]


def _room_for_ties(values: Array) -> float:
    """With k values tied at the least, half the distance from there to the 2k-th value.

    An origin nearer than that would stretch the ties into a spike of density.
    """
    low = values.min()
    rank = min(2 * int((values == low).sum()), len(values)) - 1
    return float(np.partition(values, rank)[rank] - low) / 2
