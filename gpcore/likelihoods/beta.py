from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, expit, gammaln

from gpcore.arrays import Array
from gpcore.kernels.parameters import Role, parameter
from gpcore.likelihoods.linked import Linked
from gpcore.likelihoods.links import Logit
from gpcore.likelihoods.readings import Readings


@dataclass(frozen=True)
class Beta(Linked):
    """Shares with an average of μ = 1 / (1 + exp −f), and a variance of μ(1 − μ) / (1 + φ).

    A share of exactly 0 or 1 stands for any within `edge` of it.
    """

    precision: float = parameter(20.0, Role.SCATTER, "Precision φ", limits=(0.1, 1e7))
    edge: float = 1e-3

    title = "Shares (beta)"
    words = "shares of a whole (beta)"
    link = Logit()

    def _shapes(self, f: Array) -> tuple[Array, Array]:
        f = f.clip(-200, 200)
        return self.precision * expit(f), self.precision * expit(-f)

    def log_density(self, readings: Readings, f: Array) -> Array:
        (a, b), is_none, is_all = self._shapes(f), readings.y == 0, readings.y == 1
        y = np.where(is_none | is_all, 0.5, readings.y)
        logs = (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - gammaln(a) - gammaln(b)
        logs += gammaln(self.precision)
        for at, near, far in (is_none, a, b), (is_all, b, a):
            logs[:, at] = np.log(betainc(near[:, at], far[:, at], self.edge) + 1e-300)
        return logs

    def cdf(self, readings: Readings, f: Array) -> Array:
        return betainc(*self._shapes(f), readings.y.clip(self.edge, 1 - self.edge))

    def cell(self, readings: Readings) -> tuple[Array, Array]:
        low, high = super().cell(readings)
        return np.select([low == 0, low == 1], [-np.inf, 1 - self.edge], low), high

    def variance(self, readings: Readings, average: Array) -> Array:
        return average * (1 - average) / (1 + self.precision)
