"""What readings to expect, when f is uncertain and perhaps the model too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.optimize.elementwise import bracket_root, find_root
from scipy.special import expit, logit, logsumexp, ndtri

from gpcore.arrays import Array
from gpcore.likelihoods.base import Likelihood
from gpcore.likelihoods.gaussian import Gaussian
from gpcore.likelihoods.mixtures import gaussian_scores, mixture_cdf, mixture_quantile
from gpcore.likelihoods.readings import Readings
from gpcore.likelihoods.scale_mixture import ScaleMixture

_FARTHEST = 60.0  # in logs or log odds: a quantile beyond that is at its bound


@dataclass(frozen=True, eq=False)
class Predictive:
    """A mixture of k models of one kind, in each of which f is Gaussian at each of n rows."""

    weights: Array  # (k,)
    likelihoods: Sequence[Likelihood]
    means: Array  # (k, n)
    variances: Array  # (k, n)
    readings: Readings  # the methods that need no argument speak of these

    def take(self, rows: Any) -> Self:
        means, variances = self.means[:, rows], self.variances[:, rows]
        return replace(self, means=means, variances=variances, readings=self.readings.take(rows))

    def with_doubtful_noise(self, sd: float) -> Self:
        """Each model as several, over a log-normal factor on τ² whose log has that sd."""
        nodes, weights = np.polynomial.hermite_e.hermegauss(5)
        likelihoods = [
            replace(each, noise_variance=each.noise_variance * float(factor))
            for each in self.likelihoods
            if isinstance(each, ScaleMixture)
            for factor in np.exp(sd * nodes)
        ]
        means, variances = (each.repeat(len(nodes), 0) for each in (self.means, self.variances))
        weights = np.outer(self.weights, weights / weights.sum()).ravel()
        return type(self)(weights, likelihoods, means, variances, self.readings)

    def _models(self) -> zip:
        return zip(self.likelihoods, self.means, self.variances, strict=True)

    def latent_moments(self) -> tuple[Array, Array]:
        """The mean and variance of f."""
        mean = np.einsum("k,kn->n", self.weights, self.means)
        return mean, np.einsum("k,kn->n", self.weights, self.variances + (self.means - mean) ** 2)

    def noise_variance(self, average: Array) -> Array:
        """Of an ordinary reading, given its average for a size of one."""
        variances = [each.variance(self.readings, average) for each in self.likelihoods]
        return np.einsum("k,kn->n", self.weights, variances)

    def log_density(self) -> Array:
        """Of each reading: a log probability where it is discrete or a limit."""
        is_possible = self.likelihoods[0].allows(self.readings)
        some = self if is_possible.all() else self.take(is_possible)
        logs = [each.tilted(some.readings, *f).log_density for each, *f in some._models()]
        found = np.where(np.isnan(self.readings.y), np.nan, -np.inf)
        found[is_possible] = logsumexp(logs, 0, self.weights[:, None]) if logs[1:] else logs[0]
        return found

    def cdf(self, y: Any) -> Array:
        """The chance of a reading of y or less."""
        return self._smooth_cdf(np.floor(y) if self.likelihoods[0].is_discrete else y)

    @cached_property
    def _gaussian_sds(self) -> Array:
        return np.sqrt([v + each.variance(self.readings, m) for each, m, v in self._models()])

    def _smooth_cdf(self, y: Any) -> Array:
        if isinstance(self.likelihoods[0], Gaussian):
            return mixture_cdf(self.weights, self.means, self._gaussian_sds, y)
        chances = [each.marginal_cdf(self.readings.at(y), *f) for each, *f in self._models()]
        return np.einsum("k,kn->n", self.weights, chances)

    def ranks(self, rng: np.random.Generator) -> Array:
        """Each reading's chance of a lower one, drawn within its cell (Dunn and Smyth, 1996).

        If the model is right these are uniform, for discrete readings and limits too.
        """
        low, high = self.likelihoods[0].cell(self.readings)
        ranks, at = self.cdf(high), np.flatnonzero(low < high)
        ranks[at] -= rng.random(len(at)) * (ranks[at] - self.take(at).cdf(low[at]))
        return ranks

    def quantile(self, probability: float) -> Array:
        """The least reading at or below which that share of them lie."""
        first, (mean, variance) = self.likelihoods[0], self.latent_moments()
        if isinstance(first, ScaleMixture):
            if isinstance(first, Gaussian):
                return mixture_quantile(self.weights, self.means, self._gaussian_sds, probability)
            sd = np.sqrt(variance + self.noise_variance(mean))
            return self._root(probability, _Line(mean, sd), np.full(len(mean), ndtri(probability)))
        if len(self.weights) > 1:
            return self._merged().quantile(probability)
        low, high = (np.broadcast_to(end, len(mean)) for end in first.bounds(self.readings))
        span = _Span(low - first.is_discrete, high)
        guess = span.position(self.readings.size * first.link.average(mean))
        found = self._root(probability, span, guess.clip(2 - _FARTHEST, _FARTHEST - 2))
        return (np.ceil(found - 1e-7) if first.is_discrete else found).clip(low, high) + 0.0

    def _merged(self) -> Self:
        """One model with the mixture's mean and variance of f, which makes quantiles affordable."""
        logs = np.log([[p.value for p in each.parameters] for each in self.likelihoods])
        likelihood = self.likelihoods[0].with_values(np.exp(self.weights @ logs).tolist())
        mean, variance = self.latent_moments()
        return type(self)(np.ones(1), [likelihood], mean[None], variance[None], self.readings)

    def _root(self, probability: float, axis: _Line | _Span, guess: Array) -> Array:
        """The y whose smooth distribution function is `probability`, sought along `axis`."""

        def excess(positions: Array, rows: Array) -> Array:
            at = rows.astype(np.intp).ravel()
            chances = self.take(at)._smooth_cdf(axis.value(positions.ravel(), at))
            scores = gaussian_scores(chances)  # Nearly straight, so few steps do.
            return (scores - ndtri(probability)).reshape(positions.shape)

        rows = np.arange(len(guess))
        start = bracket_root(excess, guess - 1, guess + 1, args=(rows,), maxiter=axis.rounds)
        root = find_root(excess, start.bracket, args=(rows,), tolerances={"xatol": axis.tolerance})
        at_bound = np.where(start.f_bracket[0] > 0, -np.inf, np.inf)
        found = np.where(root.f_x < -1e-6, root.bracket[1], root.x)  # At a jump, its top.
        return axis.value(np.where(start.success, found, at_bound), rows)


@dataclass(frozen=True, eq=False)
class _Line:
    """Unbounded readings, measured in sds from a mean."""

    mean: Array
    sd: Array
    rounds, tolerance = 60, 1e-11

    def value(self, position: Array, rows: np.ndarray) -> Array:
        return self.mean[rows] + self.sd[rows] * position


@dataclass(frozen=True, eq=False)
class _Span:
    """Bounded readings, measured in logs from the lower bound, or in log odds between two."""

    low: Array
    high: Array
    rounds, tolerance = 6, 1e-9

    def value(self, position: Array, rows: np.ndarray) -> Array:
        low, high = self.low[rows], self.high[rows]
        if np.isinf(high).all():
            return low + np.exp(np.minimum(position, 4 * _FARTHEST))
        return low + (high - low) * expit(position)

    def position(self, value: Array) -> Array:
        if np.isinf(self.high).all():
            return np.log(value - self.low)
        return logit((value - self.low) / (self.high - self.low))
