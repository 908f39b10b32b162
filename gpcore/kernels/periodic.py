from dataclasses import dataclass
from typing import Any

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.basic import BasicKernel, Derivatives, decay, signal_variance
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import PerInput, Role, for_inputs, parameter


@dataclass(frozen=True, repr=False)
class Periodic(BasicKernel):
    """σ² exp(−2 sin²(πr/p) / ℓ²), as a product over inputs: functions that repeat.

    It is the RBF kernel of points wrapped round a circle, so no sine is taken for each pair.

    Args:
        period: p, in x's units: one number, or one for each input.
        length_scale: ℓ, without units. The smaller it is, the more detail one cycle has.
        variance: σ², the prior variance of f at any x.
    """

    period: PerInput = parameter(1.0, Role.PERIOD, "Period p", per_input=True)
    length_scale: PerInput = parameter(1.0, Role.SHAPE, "Smoothness ℓ", per_input=True)
    variance: float = signal_variance()

    is_stationary = True
    formula = r"\sigma^2 \exp\left(-\frac{2\sin^2(\pi r/p)}{\ell^2}\right)"

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        inputs = pairs.x.shape[1]
        period = for_inputs(self.period, "period", inputs)
        radius = 1 / for_inputs(self.length_scale, "length_scale", inputs)
        origin = pairs.origin

        def wrap(x: Array) -> tuple[Array, Array]:
            """The points on the circle, and their motion as log p falls."""
            angle = 2 * np.pi * (x - origin) / period
            cos, sin = radius * np.cos(angle), radius * np.sin(angle)
            return np.hstack([cos, sin]), np.hstack([-angle * sin, angle * cos])

        (a, da), (b, db) = wrap(pairs.x), wrap(pairs.z)
        values = decay(-0.5 * pairs.squared_distance(a, b), self.variance)

        def derivatives(weights: Array) -> dict[str, Any]:
            weighted = weights * values
            return {
                "period": pairs.contract(weighted, a, b, da, db).reshape(2, -1).sum(axis=0),
                "length_scale": pairs.contract(weighted, a, b, a, b).reshape(2, -1).sum(axis=0),
            }

        return values, derivatives
