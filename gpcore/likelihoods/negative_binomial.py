from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaln, expit

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.linked import Linked, softplus
from gpcore.likelihoods.links import Log
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class NegativeBinomial(Linked):
    """Counts with an average of μ = exposure × exp f, and a variance of μ + `dispersion` × μ²."""

    dispersion: float = parameter(0.2, Role.SCATTER, "Dispersion α", limits=(1e-7, 100.0))

    title = "Clumped counts (negative binomial)"
    words = "counts that scatter more than independent events would (negative binomial)"
    link = Log()
    size_name = "exposure"
    is_discrete = True

    def log_density(self, readings: Readings, f: Array) -> Array:
        y, r = readings.y, 1 / self.dispersion
        log_odds = f + np.log(readings.size / r)
        return y * log_odds - (y + r) * softplus(log_odds) - (betaln(r, y + 1) + np.log(y + r))

    def cdf(self, readings: Readings, f: Array) -> Array:
        r = 1 / self.dispersion
        return betainc(r, readings.y + 1, expit(-f - np.log(readings.size / r)))

    def variance(self, readings: Readings, average: Array) -> Array:
        mean = readings.size * average
        return mean + self.dispersion * mean**2
