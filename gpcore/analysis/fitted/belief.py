"""What a fit believes about a value at each of n rows, in the target's own units."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array
from gpcore.errors import InputError

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(24)


def tail_probabilities(level: float) -> tuple[float, float]:
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return (1 - level) / 2, (1 + level) / 2


@dataclass(frozen=True, eq=False)
class Belief:
    """A mixture of k Gaussians on the standardised scale: one for each plausible model."""

    target: Scale
    weights: Array  # (k,)
    means: Array  # (k, n)
    stds: Array  # (k, n)

    def _average(self, values: Array) -> Array:
        return np.einsum("k,kn->n", self.weights, values)

    def _standard_scores(self, z: Array) -> Array:
        return (z - self.means) / np.maximum(self.stds, 1e-100)

    def standardised_moments(self) -> tuple[Array, Array]:
        """The mean and sd on the scale that the GP sees."""
        mean = self._average(self.means)
        return mean, np.sqrt(self._average(self.stds**2 + (self.means - mean) ** 2))

    def moments(self) -> tuple[Array, Array]:
        """The mean and sd."""
        centre, std = self.standardised_moments()
        centre = self.target.restore(centre)
        if self.target.warp.is_identity:
            return centre, std * self.target.sd
        first, second = np.zeros((2, len(centre)))
        for node, weight in zip(_NODES, _NODE_WEIGHTS / _NODE_WEIGHTS.sum(), strict=True):
            departure = self.target.restore(self.means + node * self.stds) - centre
            first += weight * self._average(departure)
            second += weight * self._average(departure**2)
        return centre + first, np.sqrt((second - first**2).clip(0))

    def quantile(self, probability: float) -> Array:
        each = self.means + ndtri(probability) * self.stds
        low, high = each.min(axis=0), each.max(axis=0)
        for _ in range(40 if len(self.weights) > 1 else 0):
            middle = (low + high) / 2
            is_below = self._average(ndtr(self._standard_scores(middle))) < probability
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        return self.target.restore((low + high) / 2)

    def interval(self, level: float) -> tuple[Array, Array]:
        """The central interval that holds `level` of the probability."""
        lower, upper = map(self.quantile, tail_probabilities(level))
        return lower, upper

    def probability_below(self, values: Array) -> Array:
        return self._average(ndtr(self._standard_scores(self.target.standardise(values))))

    def log_density(self, values: Array) -> Array:
        scores = self._standard_scores(self.target.standardise(values))
        each = -0.5 * np.abs(scores).clip(0, 1e150) ** 2 - np.log(np.maximum(self.stds, 1e-100))
        mixed = logsumexp(each, axis=0, b=self.weights[:, None]) if len(each) > 1 else each[0]
        density = mixed - 0.5 * np.log(2 * np.pi) + np.log(self.target.slope(values))
        warp = self.target.warp
        if warp.is_identity or warp.floor is not None:
            return density
        return np.where(values < warp.origin, -np.inf, density)
