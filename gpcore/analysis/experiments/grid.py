"""The settings at which a run can be made: whole numbers, steps, categories and coming dates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd

from gpcore.analysis.data.calendar import DAY
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.horizon import horizon
from gpcore.analysis.fitted.region import Bounds, Region
from gpcore.analysis.fitted.slices import input_position
from gpcore.arrays import Array
from gpcore.errors import InputError

# By input: the distance between its settings, in days for dates. 0 or None allows any value.
type Steps = Mapping[str, float | None]

_SLACK = 1e-6  # of a step, for rounding error
_FINENESS = 1000  # An input without a step is rounded to leave at least so many settings.


@dataclass(frozen=True)
class Ladder:
    """`count` numbers in even steps."""

    first: float
    step: float
    count: int

    @classmethod
    def within(cls, name: str, low: float, high: float, step: float, origin: float) -> Self:
        """The numbers from `low` to `high` that are whole steps from `origin`."""
        if (high - low) / step > 2**52:
            raise InputError(f"The step of “{name}” is too fine for its range. Give a step of 0.")
        first = math.ceil((low - origin) / step - _SLACK)
        last = math.floor((high - origin) / step + _SLACK)
        if last < first:
            raise InputError(
                f"No step of “{name}” lies in its range. Widen the range, or give a step of 0."
            )
        return cls(float(_decimal(origin) + first * _decimal(step)), step, last - first + 1)

    def at(self, rungs: Array) -> Array:
        """With the decimals of the step, so that three steps of 0.1 are 0.3."""
        decimals = max(-int(_decimal(each).as_tuple().exponent) for each in (self.first, self.step))
        numbers = self.first + rungs * self.step
        return numbers.round(decimals) if decimals < 16 else numbers

    def nearest(self, numbers: Array) -> Array:
        return self.at(np.rint((numbers - self.first) / self.step).clip(0, self.count - 1))

    @property
    def is_whole(self) -> bool:
        is_small = abs(self.first) + self.step * self.count < 2**53
        return self.first.is_integer() and self.step.is_integer() and is_small


@dataclass(frozen=True, eq=False)
class Listed:
    """Some rising numbers: the codes of categories, or the coming dates of a series."""

    numbers: Array
    is_whole = False

    @property
    def count(self) -> int:
        return len(self.numbers)

    def at(self, rungs: Array) -> Array:
        return self.numbers[rungs.astype(int)]

    def nearest(self, numbers: Array) -> Array:
        return self.numbers[np.searchsorted((self.numbers[1:] + self.numbers[:-1]) / 2, numbers)]


@dataclass(frozen=True, eq=False)
class Grid(Region):
    """A region whose points are all settings that can be made."""

    settings: dict[int, Ladder | Listed]  # by position, for inputs that cannot take any value

    @classmethod
    def for_runs(cls, fit: Fit, bounds: Bounds | None, steps: Steps | None, count: int) -> Self:
        """Where `bounds` are silent, a series has its next dates: `count` of them or more."""
        encoding, bounds = fit.encoding, dict(by_column(bounds, "bounds"))
        given = {input_position(encoding, n): s for n, s in by_column(steps, "steps").items()}
        settings: dict[int, Ladder | Listed] = {}
        if (time := encoding.time) is not None and len(coming := coming_dates(fit, count)):
            scale = encoding.inputs[time]
            ends = bounds.get(scale.name)
            ends = (None, None) if ends is None else ends
            if pd.api.types.is_list_like(ends) and len(ends) == 2 and ends[0] is None:
                first, last = scale.values(coming[[0, -1]])
                bounds[scale.name] = first, last if ends[1] is None else ends[1]
                if scale.kind == "date" and ends[1] is None and time not in given:
                    settings[time] = Listed(coming)
        region = Region.of(encoding, bounds)
        for position, (scale, ends) in enumerate(zip(encoding.inputs, region.ends.T, strict=True)):
            step = checked_step(scale.name, given.get(position, usual_step(fit, scale)))
            if scale.kind == "text":
                if step:
                    raise InputError(f"“{scale.name}” holds categories, so it has no step.")
                settings[position] = Listed(region.codes[position])
            elif step and position not in settings:
                step *= DAY if scale.kind == "date" else 1
                origin = _origin(scale.numbers(fit.dataset.frame[scale.name]), step)
                settings[position] = Ladder.within(scale.name, ends[0], ends[1], step, origin)
            elif ends[0] == ends[1]:
                settings[position] = Listed(ends[:1])
        return cls(encoding, region.ends, region.codes, settings)

    @property
    def size(self) -> float:
        """How many points it has."""
        if len(self.settings) < len(self.encoding.inputs):
            return math.inf
        return math.prod(each.count for each in self.settings.values())

    def spread(self, count: int, rng: np.random.Generator) -> Array:
        """All of its points, if there are no more than `count`; or else up to so many, distinct."""
        if self.size > count:
            return np.unique(self.random(count, rng), axis=0)
        axes = [self.settings[position] for position in range(len(self.encoding.inputs))]
        rungs = np.unravel_index(np.arange(int(self.size)), [each.count for each in axes])
        return self._encoded(
            [axis.at(at.astype(float)) for axis, at in zip(axes, rungs, strict=True)]
        )

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return self._encoded(self._numbers(super().random(count, rng)))

    def near(self, centres: Array, reach: float | Array, rng: np.random.Generator) -> Array:
        """However short the reach, an input with steps sometimes moves by one."""
        columns = self._numbers(super().near(centres, reach, rng))
        for position, each in self.settings.items():
            if isinstance(each, Ladder) and np.any(reach):
                moves = rng.choice([-1, 0, 1], len(centres), p=[0.1, 0.8, 0.1])
                columns[position] = each.nearest(columns[position] + moves * each.step)
        return self._encoded(columns)

    def rows(self, x: Array) -> pd.DataFrame:
        columns = {}
        for position, numbers in enumerate(self._numbers(x)):
            scale, settings = self.encoding.inputs[position], self.settings.get(position)
            is_whole = scale.kind == "number" and settings and settings.is_whole
            columns[scale.name] = numbers.astype(np.int64) if is_whole else scale.values(numbers)
        return pd.DataFrame(columns)

    def _numbers(self, x: Array) -> list[Array]:
        """For each input, the settings nearest to the encoded rows x."""
        columns = []
        for position, (scale, z) in enumerate(zip(self.encoding.inputs, x.T, strict=False)):
            ends = self.ends[:, position]
            numbers = scale.restore(z).clip(*ends)
            if position in self.settings:
                columns.append(self.settings[position].nearest(numbers))
            else:
                columns.append(_rounded(scale, numbers, ends))
        return columns

    def _encoded(self, columns: list[Array]) -> Array:
        pairs = zip(self.encoding.inputs, columns, strict=True)
        return self.encoding.of_subject(np.column_stack([s.standardise(n) for s, n in pairs]))


def by_column(argument: Mapping | None, name: str) -> Mapping:
    if argument is not None and not isinstance(argument, Mapping):
        raise InputError(f"Give {name} as a dictionary by column, not {argument!r}.")
    return argument or {}


def checked_step(name: str, step: object) -> float:
    if step is not None and not (isinstance(step, Real) and 0 <= float(step) < 1e100):
        raise InputError(f"The step of “{name}” must be a number, 0 or more, not {step!r}.")
    return float(step or 0)


def usual_step(fit: Fit, scale: Scale) -> float:
    """1 for an input that holds only whole numbers or whole days, and otherwise 0."""
    if scale.kind == "text" or scale.high - scale.low > 2**52:
        return 0.0
    unit = DAY if scale.kind == "date" else 1
    return float(not (scale.numbers(fit.dataset.frame[scale.name]) % unit).any())


def coming_dates(fit: Fit, count: int) -> Array:
    """The numbers of a series' next dates or years: a tenth as many as it has rows, or `count`."""
    scale = None if fit.encoding.time is None else fit.encoding.inputs[fit.encoding.time]
    if scale is None or not (scale.kind == "date" or scale.holds_years):
        return np.empty(0)
    steps = max(count, min(len(fit.dataset) // 10 + 1, 500))
    return scale.numbers(horizon(fit, steps, scale.name)[scale.name])


def rounded_to(numbers: Array, resolution: Array | float) -> Array:
    """To the power of ten at or below `resolution`."""
    decimals = -np.floor(np.log10(np.clip(resolution, 1e-100, 1e100)))
    # Dividing by 1000 is exact where multiplying by 0.001 is not.
    up, down = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
    return np.rint(numbers * up / down) * down / up


def _rounded(scale: Scale, numbers: Array, ends: Array) -> Array:
    """To the digits that matter, which on a log scale are more at the low end."""
    width = np.ptp(scale.standardise(ends)) / np.maximum(scale.slope(numbers), 1e-100)
    return rounded_to(numbers, np.minimum(width, np.ptp(ends)) / _FINENESS).clip(*ends)


def _origin(numbers: Array, step: float) -> float:
    """Steps count from zero, unless the data keep to other steps of that size, as 1, 3, 5 do."""
    rungs = (numbers - numbers.min()) / step
    return float(numbers.min()) if np.abs(rungs - np.rint(rungs)).max() < _SLACK else 0.0


def _decimal(number: float) -> Decimal:
    return Decimal(repr(float(number))).normalize()
