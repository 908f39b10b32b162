from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, gammaln

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.linked import Linked
from gpcore.likelihoods.links import LogOfAmounts
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class Gamma(Linked):
    """Positive amounts with an average of μ = exposure × exp f, and a variance of μ² / `shape`."""

    shape: float = parameter(3.0, Role.SCATTER, "Shape k", limits=(0.02, 1e7))

    title = "Positive amounts (gamma)"
    words = "positive amounts whose scatter grows with their average (gamma)"
    link = LogOfAmounts()
    size_name = "exposure"

    def allows(self, readings: Readings) -> np.ndarray:
        return readings.y > 0

    def log_density(self, readings: Readings, f: Array) -> Array:
        return gamma_log_density(readings.y, self.shape, f + np.log(readings.size))

    def cdf(self, readings: Readings, f: Array) -> Array:
        return gammainc(self.shape, self.shape * readings.y / readings.size * self.link.average(-f))

    def variance(self, readings: Readings, average: Array) -> Array:
        return (readings.size * average) ** 2 / self.shape


def gamma_log_density(y: Array, shape: float, log_mean: Array) -> Array:
    log_y = np.log(np.maximum(y, 1e-300))
    log_ratio = np.minimum(log_y - log_mean, 300)
    constant = shape * np.log(shape) - gammaln(shape)
    return shape * (log_ratio - np.exp(log_ratio)) + (constant - log_y)
