"""What every likelihood is: an immutable value that says how a reading arises from the curve."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from gpcore.arrays import Array, as_numbers
from gpcore.errors import InputError
from gpcore.kernels.parameters import Parameter, parameter_fields
from gpcore.likelihoods.links import Link
from gpcore.likelihoods.readings import ABOVE, BELOW, Readings


class Tilted(NamedTuple):
    """log ∫ p(y | f) N(f; m, v) df for each row, and its derivatives in m."""

    log_density: Array
    slope: Array
    curvature: Array  # minus the second derivative


@dataclass(frozen=True)
class Likelihood(ABC):
    """Subclasses are frozen dataclasses. The average of y is size × link.average(f)."""

    kinds: ClassVar[dict[str, type[Likelihood]]] = {}
    title: ClassVar[str]  # for a menu
    words: ClassVar[str]  # completes "The readings are taken as …"
    link: ClassVar[Link]
    size_name: ClassVar[str | None] = None  # "exposure" or "trials", if it takes either
    is_discrete: ClassVar[bool] = False
    is_robust: ClassVar[bool] = False  # whether outliers lose their pull on the curve

    def __init_subclass__(cls) -> None:
        Likelihood.kinds[cls.__name__] = cls

    def __post_init__(self) -> None:
        for each in parameter_fields(type(self)):
            value = as_numbers(getattr(self, each.name), each.name)
            low, high = each.metadata["limits"] or (0, np.inf)
            if value.ndim or not low * (1 - 1e-9) <= value <= high * (1 + 1e-9):
                allowed = f"from {low:g} to {high:g}" if low else "zero or more"
                raise InputError(f"{each.name} must be one number, {allowed}.")
            object.__setattr__(self, each.name, float(value))

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            Parameter(
                each.name,
                getattr(self, each.name),
                each.metadata["role"],
                each.metadata["label"],
                limits=each.metadata["limits"],
            )
            for each in parameter_fields(type(self))
        )

    def with_values(self, values: Sequence[float]) -> Self:
        """This likelihood with new values for all of `parameters`."""
        names = (each.name for each in self.parameters)
        return replace(self, **dict(zip(names, values, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        """Plain data for `likelihood_from_dict`."""
        return {"kind": type(self).__name__, **asdict(self)}

    @abstractmethod
    def tilted(
        self, readings: Readings, mean: Array, variance: Array, near: Array | None = None
    ) -> Tilted:
        """For f ~ N(mean, variance). `near` is a guess at f once the reading is known."""

    @abstractmethod
    def marginal_cdf(self, readings: Readings, mean: Array, variance: Array) -> Array:
        """The chance of a reading of y or less, for f ~ N(mean, variance)."""

    @abstractmethod
    def variance(self, readings: Readings, average: Array) -> Array:
        """Of an ordinary reading, given its average for a size of one."""

    @abstractmethod
    def working(self, readings: Readings) -> tuple[Array, Array]:
        """Rough Gaussian readings of f that stand in for these, and their precisions."""

    def information(self, readings: Readings, f: Array) -> Array:
        """What one reading says about f there: the precision of a Gaussian that says as much."""
        f = f.clip(-30, 30)
        slope = readings.size * self.link.slope(f)
        return slope**2 / np.maximum(self.variance(readings, self.link.average(f)), 1e-100)

    def bounds(self, readings: Readings) -> tuple[Any, Any]:
        """The least and the greatest reading."""
        low, high = self.link.bounds
        return low, high * readings.size if np.isfinite(high) else high

    def allows(self, readings: Readings) -> np.ndarray:
        """Which of the readings can occur."""
        y, (low, high) = readings.y, self.bounds(readings)
        is_whole = (y == np.rint(y)) | (readings.side != 0)
        return (low <= y) & (y <= high) & (is_whole | (not self.is_discrete))

    def cell(self, readings: Readings) -> tuple[Array, Array]:
        """The values (low, high] for which each reading stands; none if it has a density."""
        y, side = readings.y, readings.side
        below, above = (np.ceil(y) - 1, np.floor(y)) if self.is_discrete else (y, y)
        return (
            np.where(side == BELOW, -np.inf, np.where(side == ABOVE, above, below)),
            np.where(side == ABOVE, np.inf, np.where(side == BELOW, below, above)),
        )
