from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.basic import BasicKernel, Derivatives, decay, signal_variance
from gpcore.kernels.pairs import Pairs
from gpcore.kernels.parameters import PerInput, Role, for_inputs, parameter


@dataclass(frozen=True, repr=False)
class Category(BasicKernel):
    """σ² exp(−[x ≠ z] / ℓ²), as a product over inputs that hold codes of categories.

    Args:
        length_scale: ℓ. Two categories have the correlation exp(−1/ℓ²).
        variance: σ², the prior variance of f at any x.
    """

    length_scale: PerInput = parameter(1.0, Role.SHAPE, "Likeness ℓ", per_input=True)
    variance: float = signal_variance()

    is_stationary = True
    formula = r"\sigma^2 \exp\left(-\frac{[x \ne z]}{\ell^2}\right)"

    @classmethod
    def variants(cls) -> list[Self]:
        return []  # It is not a choice: text inputs always get it.

    def covariance(self, pairs: Pairs) -> tuple[Array, Derivatives]:
        inputs = pairs.x.shape[1]
        rates = np.resize(for_inputs(self.length_scale, "length_scale", inputs), inputs) ** -2.0
        differ = [np.not_equal(*pairs.align(pairs.x[:, i], pairs.z[:, i])) for i in range(inputs)]
        exponent = np.zeros(differ[0].shape)
        for rate, differs in zip(rates, differ, strict=True):
            exponent -= rate * differs
        values = decay(exponent, self.variance)

        def derivatives(weights: Array) -> dict[str, Any]:
            weighted = weights * values
            return {"length_scale": 2 * rates * [(weighted * each).sum() for each in differ]}

        return values, derivatives
