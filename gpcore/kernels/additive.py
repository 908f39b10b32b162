from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels import radial
from gpcore.kernels.basic import BasicKernel, Derivatives, signal_variance, weighted_sum
from gpcore.kernels.matern import Matern
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import PerInput, for_inputs


@dataclass(frozen=True, repr=False)
class Additive(BasicKernel):
    """The mean of a Matérn 5/2 kernel on each input alone: curves that add, and do not interact.

    As its length scale grows, an input's curve becomes a straight line, and then fades.

    Args:
        length_scale: ℓ, in x's units: one number, or one for each input.
        variance: σ², the prior variance of f at any x.
    """

    length_scale: PerInput = radial.length_scale()
    variance: float = signal_variance()

    is_stationary = True
    formula = r"\frac{\sigma^2}{d} \sum_{i=1}^d k_{5/2}\left(\frac{|x_i - z_i|}{\ell_i}\right)"

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # Along one input it is the Matérn kernel.

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        inputs = pairs.x.shape[1]
        scales = np.resize(for_inputs(self.length_scale, "length_scale", inputs), inputs)
        one = Matern(2.5, 1.0, self.variance / inputs)

        def squares(i: int) -> Array:
            return pairs.squared_distance(pairs.x[:, [i]] / scales[i], pairs.z[:, [i]] / scales[i])

        values, slopes = one.profile(squares(0))
        all_slopes = [slopes]
        for i in range(1, inputs):
            more, slopes = one.profile(squares(i))
            values += more
            all_slopes.append(slopes)

        def derivatives(weights: Array) -> dict[str, Any]:
            by_input = (each()[0] * squares(i) for i, each in enumerate(all_slopes))
            return {"length_scale": [weighted_sum(weights, each) for each in by_input]}

        return values, derivatives
