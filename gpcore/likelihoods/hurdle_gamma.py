from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincc

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.gamma import gamma_log_density
from gpcore.likelihoods.linked import Linked, softplus
from gpcore.likelihoods.links import LogOfAmounts
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class HurdleGamma(Linked):
    """Amounts that are often exactly zero, with an average of μ = exposure × exp f.

    There is an amount with a chance of `rate` × μ^`power`, levelled off as it nears 1, and it is
    gamma distributed with that `shape`. With a power near 1, a higher average means that amounts
    come more often; near 0, that they are larger.
    """

    shape: float = parameter(1.0, Role.SCATTER, "Shape k", limits=(0.02, 1e4))
    rate: float = parameter(0.5, Role.SCATTER, "Rate of events λ", limits=(1e-5, 1e4))
    power: float = parameter(0.6, Role.SCATTER, "Power p", limits=(0.02, 1.0))

    title = "Amounts with zeros (hurdle gamma)"
    words = "amounts that are often exactly zero (hurdle gamma)"
    link = LogOfAmounts()
    size_name = "exposure"

    def _log_chance(self, log_mean: Array) -> Array:
        """A smooth minimum of the log of rate × μ^power, and zero."""
        unbounded = np.log(self.rate) + self.power * log_mean
        # The less amounts scatter, the longer they must keep their size as their chance nears 1.
        sharpness = np.clip(4 + self.shape / 3, 6, 24)
        return -softplus(-sharpness * unbounded) / sharpness

    def log_density(self, readings: Readings, f: Array) -> Array:
        log_mean = f + np.log(readings.size)
        log_chance = self._log_chance(log_mean)
        amount = gamma_log_density(readings.y, self.shape, log_mean - log_chance)
        return np.where(readings.y > 0, log_chance + amount, np.log(1e-300 - np.expm1(log_chance)))

    def cdf(self, readings: Readings, f: Array) -> Array:
        log_mean = f + np.log(readings.size)
        chance = np.exp(self._log_chance(log_mean))
        ratio = readings.y * chance * self.link.average(-log_mean)
        return 1 - chance * gammaincc(self.shape, self.shape * ratio)

    def cell(self, readings: Readings) -> tuple[Array, Array]:
        low, high = super().cell(readings)
        return np.where(high == 0, -np.inf, low), high

    def variance(self, readings: Readings, average: Array) -> Array:
        mean = readings.size * average
        return mean**2 * ((1 + 1 / self.shape) / np.exp(self._log_chance(np.log(mean))) - 1)
