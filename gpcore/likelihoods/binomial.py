from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import betainc, betaln, expit

from gpcore.arrays import Array
from gpcore.likelihoods.linked import Linked, softplus
from gpcore.likelihoods.links import Logit
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class Binomial(Linked):
    """The successes among independent trials, each with a chance of 1 / (1 + exp −f)."""

    title = "Successes out of trials (binomial)"
    words = "successes among independent trials (binomial)"
    link = Logit()
    size_name: ClassVar[str | None] = "trials"
    is_discrete = True

    def log_density(self, readings: Readings, f: Array) -> Array:
        y, n = readings.y, readings.size
        return y * f - n * softplus(f) - (betaln(y + 1, n - y + 1) + np.log(n + 1))

    def cdf(self, readings: Readings, f: Array) -> Array:
        return betainc(readings.size - readings.y, readings.y + 1, expit(-f))

    def variance(self, readings: Readings, average: Array) -> Array:
        return readings.size * average * (1 - average)
