from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels import radial
from gpcore.kernels.basic import decay, signal_variance
from gpcore.kernels.parameters import PerInput, Role, parameter


@dataclass(frozen=True, repr=False)
class RationalQuadratic(radial.RadialKernel):
    """σ² (1 + r² / 2αℓ²)^−α: a mixture of RBF kernels of many length scales.

    Args:
        alpha: α. The larger it is, the more alike the length scales, and the nearer the RBF.
        length_scale: ℓ, in x's units: one number, or one for each input.
        variance: σ², the prior variance of f at any x.
    """

    alpha: float = parameter(1.0, Role.SHAPE, "Mixture α")
    length_scale: PerInput = radial.length_scale()
    variance: float = signal_variance()

    title = "Rational quadratic"
    formula = r"\sigma^2 \left(1 + \frac{r^2}{2\alpha\ell^2}\right)^{-\alpha}"

    def profile(self, squared_distance: Array) -> tuple[Array, radial.Slopes]:
        u = squared_distance / (2 * self.alpha)
        log_base = np.log1p(u)
        values = decay(-self.alpha * log_base, self.variance)

        def slopes() -> tuple[Array, dict[str, Array]]:
            slope = values / (1 + u)
            return slope, {"alpha": self.alpha * (slope * u - values * log_base)}

        return values, slopes
