"""Kernels whose functions are polynomials."""

from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance, weighted_sum
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import Role, parameter


@dataclass(frozen=True, repr=False)
class Constant(BasicKernel):
    """σ²: an unknown level."""

    variance: float = signal_variance()

    is_stationary = True
    formula = r"\sigma^2"

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        shape = np.broadcast(*pairs.align(pairs.x[:, 0], pairs.z[:, 0])).shape
        return np.full(shape, self.variance), lambda _: {}


@dataclass(frozen=True, repr=False)
class Linear(BasicKernel):
    """σ² x · z: straight lines through the origin."""

    variance: float = signal_variance()

    formula = r"\sigma^2\, x \cdot z"

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        return pairs.inner(self.variance * pairs.x, pairs.z), lambda _: {}


@dataclass(frozen=True, repr=False)
class Polynomial(BasicKernel):
    """σ² (c + x · z)^degree: polynomials of that degree.

    Args:
        degree: a whole number from 1 to 20. It is not fitted.
        variance: σ², the variance of the highest power's coefficient.
        offset: c. The larger it is, the more weight the lower powers have.
    """

    degree: int = 2
    variance: float = signal_variance()
    offset: float = parameter(1.0, Role.SHAPE, "Offset c")

    def __post_init__(self) -> None:
        if self.degree not in range(1, 21):
            raise InputError(f"degree must be a whole number from 1 to 20, not {self.degree!r}.")
        object.__setattr__(self, "degree", int(self.degree))
        super().__post_init__()

    @property
    def title(self) -> str:
        return {1: "Straight line", 2: "Quadratic"}.get(self.degree, f"Polynomial {self.degree}")

    @property
    def formula(self) -> str:
        return rf"\sigma^2 (c + x \cdot z)^{{{self.degree}}}"

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        base = self.offset + pairs.inner(pairs.x, pairs.z)
        lower_power = self.variance * base ** (self.degree - 1)
        return lower_power * base, lambda weights: {
            "offset": self.degree * self.offset * weighted_sum(weights, lower_power)
        }
