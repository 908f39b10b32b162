"""Kernels for things that wander: their changes are stationary, and their level is not."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.base import Kernel
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance, weighted_sum
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import Role, parameter
from gpcore.kernels.polynomial import Constant


class WanderingKernel(BasicKernel):
    """(G(|x|) + G(|z|) − G(r)) / 2, where G(r) is the variance of a change over a distance r.

    Its functions pass through zero at the origin. Add a `Constant` to free their level.
    """

    @abstractmethod
    def variogram(self, distance: Array) -> tuple[Array, dict[str, Array]]:
        """G, and ∂G/∂log θ by name for each parameter but the variance."""

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        x, z = pairs.x, pairs.z
        from_origin = pairs.align(np.linalg.norm(x, axis=1), np.linalg.norm(z, axis=1))
        (a, da), (b, db), (r, dr) = map(
            self.variogram, (*from_origin, np.sqrt(pairs.squared_distance(x, z)))
        )
        return (a + b - r) / 2, lambda weights: {
            name: weighted_sum(weights, da[name] + db[name] - dr[name]) / 2 for name in dr
        }


@dataclass(frozen=True, repr=False)
class RandomWalk(WanderingKernel):
    """Brownian motion: a change over a distance r has the variance σ² r."""

    variance: float = signal_variance()

    title = "Random walk"
    formula = r"\tfrac{\sigma^2}{2} \left(|x| + |z| - r\right)"

    def variogram(self, distance: Array) -> tuple[Array, dict[str, Array]]:
        return self.variance * distance, {}


@dataclass(frozen=True, repr=False)
class DriftingTrend(WanderingKernel):
    """A trend whose slope has the variance σ², and is forgotten over a distance ℓ.

    It is the integral of a Matérn 1/2 function: straight well within ℓ, and a random walk beyond.

    Args:
        length_scale: ℓ, in x's units.
        variance: σ², in the squared units of a slope.
    """

    length_scale: float = parameter(1.0, Role.LENGTH, "Length scale ℓ")
    variance: float = signal_variance()

    title = "Drifting trend"
    formula = r"\sigma^2 \int_0^x \int_0^z e^{-|s - t|/\ell} \, dt \, ds"

    def variogram(self, distance: Array) -> tuple[Array, dict[str, Array]]:
        u, size = distance / self.length_scale, 2 * self.variance * self.length_scale**2
        lost = np.expm1(-u)
        values = size * (u + lost)
        return values, {"length_scale": 2 * values + size * u * lost}


def wandering_in(kernel: Kernel) -> WanderingKernel | None:
    """The first kernel that wanders among those that lead the terms of `kernel`."""
    leading = (term.factors[0] for term in kernel.terms)
    return next((each for each in leading if isinstance(each, WanderingKernel)), None)


def with_level(kernel: Kernel) -> Kernel:
    """`kernel`, plus a constant if it wanders without one, so that no point of it is pinned."""
    has_level = any(isinstance(term, Constant) for term in kernel.terms)
    return kernel + Constant() if wandering_in(kernel) and not has_level else kernel
