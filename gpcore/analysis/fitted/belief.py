"""What a fit believes about the curve and about a reading at each of n rows, in y's own units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array, own_rng
from gpcore.errors import InputError
from gpcore.likelihoods import Likelihood, Predictive, Readings
from gpcore.likelihoods.links import Link, Log, Logit, tempered
from gpcore.likelihoods.mixtures import mixture_cdf, mixture_quantile

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(16)
_WEIGHTS /= _WEIGHTS.sum()


def tail_probabilities(level: float) -> tuple[float, float]:
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return (1 - level) / 2, (1 + level) / 2


@dataclass(frozen=True, eq=False)
class Response:
    """From f to the average of y. The last axis of f runs over the rows."""

    target: Scale
    link: Link
    size: Any = 1.0
    noise_variance: Any = 0.0  # on the scale of f
    between: Any = 0.0  # the variance of f between the subjects over whom it averages

    def average(self, f: Array) -> Array:
        """E[y | f]. Undoing a transform gives only the median, so this integrates the noise out."""
        if self.target.warp.is_linear:
            return self.target.restore(self.size * self._over_subjects(self.link.average, f))
        return self._moment(f, self.noise_variance + self.between, 1)

    def _over_subjects(self, function: Callable[[Array], Array], f: Array) -> Array:
        if self.link.is_identity or not np.any(self.between):
            return function(f)
        pairs = zip(_NODES, _WEIGHTS, strict=True)
        return sum((w * function(f + z * self.between**0.5) for z, w in pairs), np.zeros(1))

    def subjects_std(self, f: Array) -> Array:
        """In y's units, half of the range that one sd between subjects spans each way."""
        one, sd = replace(self, between=0.0), self.between**0.5
        return (one.average(f + sd) - one.average(f - sd)) / 2

    @property
    def floor(self) -> float:
        """The least y that this scale allows."""
        warp = self.target.warp
        if isinstance(self.link, Log):
            return 0.0
        return -np.inf if warp.is_linear or warp.floor is not None else warp.origin

    def _moment(self, f: Array, variance: Any, power: int, centre: Any = 0.0) -> Array:
        """E(y − centre)^power, where the transform of y is Gaussian about f with that variance."""
        pairs = zip(_NODES, _WEIGHTS, strict=True)
        values = (
            w * (self.target.restore(f + z * variance**0.5) - centre) ** power for z, w in pairs
        )
        return sum(values, np.zeros(1))

    def expected(self, mean: Array, variance: Array) -> Array:
        """The best guess at the average, for f ~ N(mean, variance)."""
        target, is_log_warp = self.target, self.target.warp.power == 0
        to_logs = target.sd**2 if is_log_warp else 1.0
        if target.warp.is_linear:
            average = self._over_subjects(lambda f: self.link.expected(f, variance), mean)
            guess = target.restore(self.size * average)
        else:
            doubt = tempered(variance * to_logs) / to_logs if is_log_warp else variance
            guess = self._moment(mean, self.noise_variance + self.between + doubt, 1)
        is_exponential = is_log_warp or isinstance(self.link, Log)
        return self._shrunk_to_data(guess, variance * to_logs) if is_exponential else guess

    def _shrunk_to_data(self, guess: Array, log_variance: Array) -> Array:
        """Shrink a guess above the highest reading towards it, by up to one sd of its log.

        The shrinkage is nil where the model is sure. It keeps exp f from running away elsewhere.
        """
        retreat = np.minimum(log_variance - tempered(log_variance), np.sqrt(log_variance))
        origin, highest = self.target.warp.origin, self.size * self.target.high
        return np.maximum(np.minimum(guess, highest), origin + (guess - origin) * np.exp(-retreat))

    def scatter(self, f: Array, variance: Array) -> Array:
        """In y's units, the variance of a reading whose noise has that `variance` for the model."""
        if self.target.warp.is_linear:
            return variance * self.target.sd**2
        return self._moment(f, variance, 2, self._moment(f, variance, 1))

    def latent(self, average: Array) -> Array:
        """The inverse of `average`, by bisection."""
        low, high = np.full(1, -50.0), np.full(1, 50.0)  # f is their sinh
        for _ in range(60):
            middle = (low + high) / 2
            is_below = self.average(np.sinh(middle)) < average
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
        return np.sinh(low)


@dataclass(frozen=True, eq=False)
class CurveBelief:
    """About the average of y. On the scale of f it is a Gaussian for each plausible model."""

    response: Response
    predictive: Predictive

    def latent_moments(self) -> tuple[Array, Array]:
        """The mean and sd of f."""
        mean, variance = self.predictive.latent_moments()
        return mean, np.sqrt(variance)

    @cached_property
    def mean(self) -> Array:
        each, response = self.predictive, self.response
        if isinstance(response.link, Logit):  # Bounded, so no model can run away with it.
            return each.weights @ response.expected(each.means, each.variances)
        return response.expected(*each.latent_moments())

    @cached_property
    def std(self) -> Array:
        """Half of the range that one sd of f spans each way."""
        (mean, sd), response = self.latent_moments(), self.response
        if response.target.warp.is_linear and response.link.is_identity:
            return sd * response.target.sd
        return (response.average(mean + sd) - response.average(mean - sd)) / 2

    def chance_below(self, f: Array) -> Array:
        """On the scale of f."""
        each = self.predictive
        return mixture_cdf(each.weights, each.means, np.sqrt(each.variances), f)

    def quantile(self, probability: float) -> Array:
        each = self.predictive
        f = mixture_quantile(each.weights, each.means, np.sqrt(each.variances), probability)
        return self.response.average(f)

    def interval(self, level: float) -> tuple[Array, Array]:
        """The central interval that holds `level` of the probability."""
        lower, upper = map(self.quantile, tail_probabilities(level))
        return lower, upper

    def probability_above(self, limit: float) -> Array:
        return 1 - self.chance_below(self.response.latent(np.array([limit])))


@dataclass(frozen=True, eq=False)
class ReadingBelief:
    """About y itself, or with `per` about y divided by that."""

    curve: CurveBelief
    predictive: Predictive
    y: Array  # the rows' own readings, in y's units; NaN where there are none
    per: float

    @property
    def _target(self) -> Scale:
        return self.curve.response.target

    @cached_property
    def noise_std(self) -> Array:
        """Of an ordinary reading about the curve. About a population's, it is a new subject's."""
        (mean, variance), response = self.predictive.latent_moments(), self.curve.response
        noise = self.predictive.noise_variance(response.link.expected(mean, variance))
        within = np.sqrt(response.scatter(mean, noise)) / self.per
        return np.hypot(within, response.subjects_std(mean)) if np.any(response.between) else within

    @property
    def std(self) -> Array:
        return np.hypot(self.curve.std, self.noise_std)

    def cdf(self, y: Array) -> Array:
        return self.predictive.cdf(self._target.standardise(y * self.per))

    def quantile(self, probability: float) -> Array:
        return self._target.restore(self.predictive.quantile(probability)) / self.per

    def interval(self, level: float) -> tuple[Array, Array]:
        """The central interval that holds at least `level` of the probability."""
        lower, upper = map(self.quantile, tail_probabilities(level))
        return lower, upper

    def probability_above(self, limit: float) -> Array:
        return 1 - self.cdf(np.array([limit]))

    @cached_property
    def ranks(self) -> Array:
        """Of the rows' own readings: uniform between 0 and 1, if the model is right."""
        return self.predictive.ranks(own_rng())

    @cached_property
    def log_density(self) -> Array:
        """Of the rows' own readings: a log probability where one is discrete or a limit."""
        each, warp = self.predictive, self._target.warp
        logs = each.log_density() + log_jacobian(
            self._target, each.likelihoods[0], each.readings, self.y
        )
        if warp.is_linear or warp.floor is not None:
            return logs
        return np.where(self.y < warp.origin, -np.inf, logs)

    def log_rounding(self, step: float) -> Array:
        """What turns `log_density` into the log probability of y, if y is rounded to `step`."""
        low, high = self.predictive.likelihoods[0].cell(self.predictive.readings)
        logs = np.where(low < high, 0.0, np.log(step))
        # Across a step that is small beside the noise, the density is as good as constant.
        at = np.flatnonzero((low == high) & (step > self.noise_std / 20))
        some = self.predictive.take(at)
        below, above = (
            some.cdf(self._target.standardise(self.y[at] + end * step)) for end in (-0.5, 0.5)
        )
        is_resolved = above - below > 1e-9
        at = at[is_resolved]
        logs[at] = np.log((above - below)[is_resolved]) - self.log_density[at]
        return logs


def log_jacobian(target: Scale, likelihood: Likelihood, readings: Readings, y: Array) -> Array:
    """From a log density on the model's scale to one in y's units. A probability has no units."""
    low, high = likelihood.cell(readings)
    return np.where(low < high, 0.0, np.log(target.slope(y)))
