from dataclasses import dataclass

import numpy as np

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.scale_mixture import ScaleMixture
from gpcore.likelihoods.student_t import t_mixture

_WIDER = 10.0**2  # the outliers' squared scale, in units of τ²


@dataclass(frozen=True)
class Contaminated(ScaleMixture):
    """Gaussian noise, but for a `share` of outliers, whose noise is Cauchy with a scale of 10τ.

    Unlike Student's t, it gives every ordinary reading its full weight.
    """

    share: float = parameter(0.05, Role.SCATTER, "Share of outliers ε", limits=(1e-6, 0.3))

    title = "Measurements with outliers"
    words = "measurements with Gaussian noise, among which some are outliers"
    is_robust = True

    def mixture(self, least: Array, most: Array) -> tuple[Array, Array]:
        log_weights, factors = t_mixture(1.0, least / _WIDER, most / _WIDER)
        ordinary = np.ones(len(most))
        return (
            np.vstack([np.log1p(-self.share) * ordinary, np.log(self.share) + log_weights]),
            np.vstack([ordinary, _WIDER * factors]),
        )
