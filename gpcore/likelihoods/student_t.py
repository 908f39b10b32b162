from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, ndtr, stdtrit

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.scale_mixture import ScaleMixture

_STEPS = np.linspace(0, 1, 28)[:, None]


@dataclass(frozen=True)
class StudentT(ScaleMixture):
    """y = f + τ t, where t has Student's distribution with `degrees` of freedom."""

    degrees: float = parameter(4.0, Role.SCATTER, "Degrees of freedom ν", limits=(1.0, 100.0))

    title = "Heavy tails (Student's t)"
    words = "measurements whose noise has heavy tails (Student's t)"
    is_robust = True

    @property
    def ordinary_variance(self) -> float:
        """That of a Gaussian with the same middle 68%, since its own may be infinite."""
        return self.noise_variance * float(stdtrit(self.degrees, ndtr(1))) ** 2

    def mixture(self, least: Array, most: Array) -> tuple[Array, Array]:
        return t_mixture(self.degrees, least, most)


def t_mixture(degrees: float, least: Array, most: Array) -> tuple[Array, Array]:
    """t is Gaussian with a precision λ ~ Gamma(ν/2, ν/2): the trapezoid rule in log λ."""
    half, width = degrees / 2, np.sqrt(2 / degrees)
    # Given a squared error s, λ lies about (ν + 1) / (ν + s).
    low = -np.log1p(most / (degrees + 1)) - 15 / degrees - 4 * width
    high = -np.log1p(least / (degrees + 1)) + np.log1p(20 / degrees + 5 * width)
    logs = low + _STEPS * (high - low)
    precisions = np.exp(logs)
    constant = half * np.log(half) - gammaln(half) + np.log(_STEPS[1] * (high - low))
    return half * (logs - precisions) + constant, 1 / precisions
