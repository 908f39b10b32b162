from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from gpcore.arrays import Array
from gpcore.likelihoods.binomial import Binomial
from gpcore.likelihoods.linked import softplus
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class Bernoulli(Binomial):
    """1 for yes, with a chance of 1 / (1 + exp −f), and otherwise 0."""

    title = "Yes or no (Bernoulli)"
    words = "yes or no (Bernoulli)"
    size_name = None

    def log_density(self, readings: Readings, f: Array) -> Array:
        return readings.y * f - softplus(f)

    def cdf(self, readings: Readings, f: Array) -> Array:
        no = expit(-f)
        return np.where(readings.y < 0, no * (1 + readings.y), no + (1 - no) * readings.y)
