"""Kernels of something that happens at one place along one input."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from gpcore.arrays import Array, as_numbers
from gpcore.kernels.basic import BasicKernel, Derivatives, decay, signal_variance, weighted_sum
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import Role, parameter


@dataclass(frozen=True, repr=False)
class LocatedKernel(BasicKernel):
    """σ² h(x − at) h(z − at): one shape h, of unknown size. Its place is not a hyperparameter.

    `sought` records that the place was chosen to suit the data, and so is uncertain.
    """

    at: float = 0.0
    sought: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "at", as_numbers(self.at, "at").item())
        super().__post_init__()

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # It needs a place.

    @abstractmethod
    def shape(self, x: Array) -> tuple[Array, dict[str, Array]]:
        """h at each x, and ∂ log h / ∂ log θ by name for each parameter but the variance."""

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        (a, da), (b, db) = self.shape(pairs.x[:, 0]), self.shape(pairs.z[:, 0])
        values = np.multiply(*pairs.align(self._values["variance"] * a, b))
        return values, lambda weights: {
            name: weighted_sum(weights, values * np.add(*pairs.align(da[name], db[name])))
            for name in da
        }


@dataclass(frozen=True, repr=False)
class Step(LocatedKernel):
    """The level changes from `at` on, by an amount of variance σ²."""

    variance: float = signal_variance()

    formula = r"\sigma^2\, [x \ge c]\, [z \ge c]"

    def shape(self, x: Array) -> tuple[Array, dict[str, Array]]:
        return (x >= self.at).astype(float), {}


@dataclass(frozen=True, repr=False)
class Kink(LocatedKernel):
    """The slope changes from `at` on, by an amount of variance σ²."""

    variance: float = signal_variance()

    formula = r"\sigma^2\, (x - c)_+\, (z - c)_+"

    def shape(self, x: Array) -> tuple[Array, dict[str, Array]]:
        return np.maximum(x - self.at, 0), {}


@dataclass(frozen=True, repr=False)
class Window(LocatedKernel):
    """A bump at `at`. Times another kernel, it confines that one's functions there.

    It is Pearson's type VII: a Lorentzian for α = 1, and a Gaussian as α grows.

    Args:
        at: the centre c, which is not fitted.
        width: w, in x's units.
        alpha: α, which sets the tails.
        variance: σ², the prior variance at the centre.
    """

    width: float = parameter(1.0, Role.LENGTH, "Width w")
    alpha: float = parameter(2.0, Role.SHAPE, "Tails α")
    variance: float = signal_variance()

    formula = (
        r"\sigma^2 h(x) h(z),\ h(x) = \left(1 + \frac{(x - c)^2}{2\alpha w^2}\right)^{-\alpha}"
    )

    def shape(self, x: Array) -> tuple[Array, dict[str, Array]]:
        u = ((x - self.at) / self.width) ** 2 / (2 * self.alpha)
        logs, slopes = -self.alpha * np.log1p(u), self.alpha * u / (1 + u)
        growths = {"width": 2 * slopes, "alpha": logs + slopes}
        return decay(logs, 1.0), growths
