"""Links: from the GP's f, which is unbounded, to the average of a reading."""

import numpy as np
from scipy.special import expit, logit

from gpcore.arrays import Array

_MOST_LOG_VARIANCE = 0.5


class Link:
    """The identity: f is the average itself."""

    title = ""  # what f is, before the name of the target
    bounds = -np.inf, np.inf  # of the average

    @property
    def is_identity(self) -> bool:
        return type(self) is Link

    def latent(self, average: Array) -> Array:
        return average

    def average(self, f: Array) -> Array:
        return f

    def level(self, average: float) -> float:
        """`latent`, kept finite for an average that lies on a bound."""
        return float(self.latent(np.clip(average, *self.average(np.array([-25.0, 25.0])))))

    def slope(self, f: Array) -> Array:
        """d average / df."""
        return np.ones_like(f)

    def expected(self, mean: Array, variance: Array) -> Array:
        """The best guess at the average, for f ~ N(mean, variance)."""
        return mean


class Log(Link):
    title = "log"
    bounds = 0.0, np.inf

    def latent(self, average: Array) -> Array:
        return np.log(average)

    def average(self, f: Array) -> Array:
        return np.exp(np.clip(f, -300, 300))

    def slope(self, f: Array) -> Array:
        return self.average(f)

    def expected(self, mean: Array, variance: Array) -> Array:
        return self.average(mean + tempered(variance) / 2)


class LogOfAmounts(Log):
    """A gamma reading pins down exp −f, not exp f, whose expectation would overstate totals."""

    def expected(self, mean: Array, variance: Array) -> Array:
        return self.average(mean)


class Logit(Link):
    title = "log odds of"
    bounds = 0.0, 1.0

    def latent(self, average: Array) -> Array:
        return logit(average)

    def average(self, f: Array) -> Array:
        return expit(f)

    def slope(self, f: Array) -> Array:
        return expit(f) * expit(-f)

    def expected(self, mean: Array, variance: Array) -> Array:
        """By the trapezoid rule, in steps that resolve both the logistic curve and the Gaussian."""
        sd = np.sqrt(variance)
        nodes = np.linspace(-7, 7, 1 + 20 * int(np.clip(np.ceil(sd.max(initial=0)), 1, 20)))
        weights = np.exp(-0.5 * nodes**2)
        pairs = zip(nodes, weights / weights.sum(), strict=True)
        return np.minimum(sum(weight * expit(mean + node * sd) for node, weight in pairs), 1.0)


def tempered(variance: Array) -> Array:
    """The variance of a logarithm, levelled off where it is large.

    E exp f = exp(m + v/2) grows without bound where the model is merely unsure. With v tempered
    it is all but unchanged among the data, and never more than 28% above the median.
    """
    return _MOST_LOG_VARIANCE * np.tanh(variance / _MOST_LOG_VARIANCE)
