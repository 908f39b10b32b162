from dataclasses import dataclass

from gpcore.arrays import Array
from gpcore.kernels import radial
from gpcore.kernels.basic import decay, signal_variance
from gpcore.kernels.parameters import PerInput


@dataclass(frozen=True, repr=False)
class RBF(radial.RadialKernel):
    """σ² exp(−r² / 2ℓ²): infinitely smooth functions.

    Args:
        length_scale: ℓ, in x's units: one number, or one for each input.
        variance: σ², the prior variance of f at any x.
    """

    length_scale: PerInput = radial.length_scale()
    variance: float = signal_variance()

    formula = r"\sigma^2 \exp\left(-\frac{r^2}{2\ell^2}\right)"

    def profile(self, squared_distance: Array) -> tuple[Array, radial.Slopes]:
        squared_distance *= -0.5
        values = decay(squared_distance, self.variance)
        return values, lambda: (values, {})
