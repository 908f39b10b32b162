"""The base of kernels that depend only on distance, measured in length scales."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from gpcore.arrays import Array
from gpcore.kernels.basic import BasicKernel, Derivatives, weighted_sum
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import PerInput, Role, for_inputs, parameter

# Gives −2 ∂k/∂r², and ∂k/∂log θ by name for any further parameter. Called only for gradients.
type Slopes = Callable[[], tuple[Array, dict[str, Array]]]


def length_scale() -> Any:
    return parameter(1.0, Role.LENGTH, "Length scale ℓ", per_input=True)


class RadialKernel(BasicKernel):
    length_scale: PerInput
    is_stationary = True

    @abstractmethod
    def profile(self, squared_distance: Array) -> tuple[Array, Slopes]:
        """k at the scaled r², which may be overwritten."""

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        scale = for_inputs(self.length_scale, "length_scale", pairs.x.shape[1])
        a, b = (pairs.x - pairs.origin) / scale, (pairs.z - pairs.origin) / scale
        values, slopes = self.profile(pairs.squared_distance(a, b))

        def derivatives(weights: Array) -> dict[str, Any]:
            slope, others = slopes()
            return {
                "length_scale": pairs.contract(weights * slope, a, b, a, b),
                **{name: weighted_sum(weights, other) for name, other in others.items()},
            }

        return values, derivatives
