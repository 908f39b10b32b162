from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv, betaln, expit, ndtr

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.linked import Linked
from gpcore.likelihoods.links import Logit
from gpcore.likelihoods.readings import Readings

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(7)


@dataclass(frozen=True)
class BetaBinomial(Linked):
    """Successes among trials whose chance differs from row to row, about 1 / (1 + exp −f).

    Two trials of one row have that `correlation`.
    """

    correlation: float = parameter(0.05, Role.SCATTER, "Correlation ρ", limits=(1e-6, 0.9))

    title = "Successes out of clumped trials (beta-binomial)"
    words = "successes that scatter more than independent trials would (beta-binomial)"
    link = Logit()
    size_name = "trials"
    is_discrete = True

    def _shapes(self, f: Array) -> tuple[Array, Array]:
        f, total = f.clip(-200, 200), 1 / self.correlation - 1
        return total * expit(f), total * expit(-f)

    def log_density(self, readings: Readings, f: Array) -> Array:
        y, n, (a, b) = readings.y, readings.size, self._shapes(f)
        ways = -betaln(y + 1, n - y + 1) - np.log(n + 1)
        return betaln(y + a, n - y + b) - betaln(a, b) + ways

    def cdf(self, readings: Readings, f: Array) -> Array:
        """Y ≤ y if the row's chance is below U ~ Beta(y + 1, n − y), the next of n uniforms.

        The narrower of those two betas is integrated over, on its quantiles.
        """
        chance, order = self._shapes(f), (readings.y + 1, readings.size - readings.y)
        is_chance_wider = 1 / self.correlation < readings.size + 2
        narrow, wide = (
            [np.where(is_chance_wider, *pair) for pair in zip(*pairs, strict=True)]
            for pairs in ((order, chance), (chance, order))
        )
        below = sum(
            weight * betainc(*wide, betaincinv(*narrow, rank))
            for rank, weight in zip(ndtr(_NODES), _WEIGHTS / _WEIGHTS.sum(), strict=True)
        )
        return np.where(is_chance_wider, below, 1 - below)

    def variance(self, readings: Readings, average: Array) -> Array:
        n = readings.size
        return n * average * (1 - average) * (1 + (n - 1) * self.correlation)
