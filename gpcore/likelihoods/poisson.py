from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincc, gammaln

from gpcore.arrays import Array
from gpcore.likelihoods.linked import Linked
from gpcore.likelihoods.links import Log
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class Poisson(Linked):
    """Counts of independent events, at a rate of exp f for each unit of exposure."""

    title = "Counts (Poisson)"
    words = "counts of independent events (Poisson)"
    link = Log()
    size_name = "exposure"
    is_discrete = True

    def log_density(self, readings: Readings, f: Array) -> Array:
        y, size = readings.y, readings.size
        return y * f - size * self.link.average(f) + (y * np.log(size) - gammaln(y + 1))

    def cdf(self, readings: Readings, f: Array) -> Array:
        return gammaincc(readings.y + 1, readings.size * self.link.average(f))

    def variance(self, readings: Readings, average: Array) -> Array:
        return readings.size * average
