"""The beliefs of several fits on different scales, as one mixture in y's own units.

Whatever is on the scale of f is the first fit's, and so is the least that y can be.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri

from gpcore.analysis.fitted.belief import CurveBelief, ReadingBelief
from gpcore.arrays import Array, Indices
from gpcore.likelihoods.mixtures import gaussian_scores, quantile_between

_SCORES = np.linspace(-5, 5, 41)  # of f, at which each curve's distribution is tabulated


def pooled(weights: Array, members: Sequence[ReadingBelief]) -> ReadingBelief:
    first = members[0]
    if len(members) == 1:
        return first
    curves = [each.curve for each in members]
    curve = PooledCurve(first.curve.response, first.curve.predictive, weights, curves)
    return PooledReading(curve, first.predictive, first.y, first.per, weights, members)


def _quantile(cdf: Callable[[Array], Array], probability: float, own: Sequence[Array]) -> Array:
    """A mixture's quantile lies between its members' `own`, which may be decades apart."""
    centre = np.median(own, axis=0)
    unit = np.maximum(np.median(np.abs(own - centre), axis=0), 1e-9 * np.abs(centre) + 1e-300)
    low, high = (np.arcsinh((end(own, axis=0) - centre) / unit) for end in (np.min, np.max))
    found = quantile_between(lambda at: cdf(centre + unit * np.sinh(at)), probability, low, high)
    return centre + unit * np.sinh(found)


def _around(table: Array, values: Array | float) -> Indices:
    """In each rising column of `table`, the two rows on either side of its value."""
    above = np.count_nonzero(table < values, axis=0).clip(1, len(table) - 1)
    return np.array([above - 1, above])


@dataclass(frozen=True, eq=False)
class PooledCurve(CurveBelief):
    weights: Array
    members: Sequence[CurveBelief]

    @cached_property
    def _means(self) -> Array:
        return np.array([each.mean for each in self.members])

    @cached_property
    def mean(self) -> Array:
        """A member counts as no further off than the mixture's own 80% limits.

        Far from the data, an exponential of little weight would otherwise run away with the mean.
        """
        low, high = self.interval(0.8)
        return self.weights @ self._means.clip(low, high)

    @cached_property
    def std(self) -> Array:
        low, high = self.interval(2 * float(ndtr(1)) - 1)
        return (high - low) / 2

    @cached_property
    def _tables(self) -> list[tuple[Array, Array]]:
        """For each member, rising values of the curve and their Gaussian scores: (scores, n)."""
        tables = []
        for each in self.members:
            mean, sd = each.latent_moments()
            f = mean + _SCORES[:, None] * np.maximum(sd, 1e-12)
            chances = np.array([each.chance_below(row) for row in f])
            tables.append((each.response.average(f), gaussian_scores(chances)))
        return tables

    def _cdf(self, values: Array) -> Array:
        chances = []
        for heights, scores in self._tables:
            at = _around(heights, values)
            (low, high), (below, above) = (np.take_along_axis(t, at, 0) for t in (heights, scores))
            share = ((values - low) / np.maximum(high - low, 1e-100)).clip(-9, 10)
            chances.append(ndtr(below + share * (above - below)))
        return self.weights @ chances

    def quantile(self, probability: float) -> Array:
        ends = [
            np.take_along_axis(heights, _around(scores, ndtri(probability)), 0)
            for heights, scores in self._tables
        ]
        return _quantile(self._cdf, probability, list(np.vstack(ends))).clip(self.response.floor)

    def probability_above(self, limit: float) -> Array:
        return self.weights @ [each.probability_above(limit) for each in self.members]


@dataclass(frozen=True, eq=False)
class PooledReading(ReadingBelief):
    weights: Array
    members: Sequence[ReadingBelief]

    @cached_property
    def noise_std(self) -> Array:
        return self.members[0].noise_std

    def cdf(self, y: Array) -> Array:
        return self.weights @ [each.cdf(y) for each in self.members]

    def quantile(self, probability: float) -> Array:
        own = [each.quantile(probability) for each in self.members]
        return _quantile(self.cdf, probability, own).clip(self.curve.response.floor)

    @cached_property
    def log_density(self) -> Array:
        return logsumexp([each.log_density for each in self.members], 0, self.weights[:, None])
