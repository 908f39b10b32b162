"""The choice of a batch of runs, one after another, among candidate points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import erfcx

from gpcore.analysis.experiments.grid import Grid
from gpcore.analysis.experiments.limits import Limit
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array
from gpcore.kernels import Role
from gpcore.linalg import matmul
from gpcore.model.posterior import Posterior

_DRAWS = 600
_CANDIDATES = 400  # A grid with no more points is searched whole.
_FEW_RUNS = 2000  # Among more, a repeat is no notable waste.
_LIKELY = np.log(0.5)  # the log chance from which a point counts as within the limits


def log_expected_improvement(gain: Array, std: Array) -> Array:
    """log E max(0, N(gain, std²)), which still ranks points where the expectation underflows."""
    std = np.maximum(std, 1e-12)
    z = np.abs(gain / std).clip(0, 1e6)
    tail = np.log1p(-z * np.sqrt(np.pi / 2) * erfcx(z / np.sqrt(2))) - z * z / 2
    below = tail + np.log(std / np.sqrt(2 * np.pi))
    return np.where(gain > 0, np.log(np.maximum(gain + np.exp(below), 1e-300)), below)


class _Outlook:
    """A fit's belief about f at some points, which narrows as runs are planned among them."""

    def __init__(self, fit: Fit, x: Array) -> None:
        self._fit, self._x = fit, x
        predictive = fit.belief_at(x).predictive
        self.mean, self.variance = predictive.latent_moments()
        errors = np.median(fit.encoding.data.readings.error) ** 2
        self.noise = 1 / fit.model.likelihood.information(predictive.readings, self.mean) + errors
        self._covariance: Array | None = None

    @property
    def std(self) -> Array:
        return np.sqrt(self.variance.clip(1e-24))

    def covariance(self, rng: np.random.Generator) -> Array:
        """The exact variances, with correlations from joint draws."""
        if self._covariance is None:
            draws = _curved(self._fit).sample_latent(self._x, _DRAWS, int(rng.integers(2**31)))
            draws = (draws - draws.mean(axis=0)) * self.std / np.maximum(draws.std(axis=0), 1e-12)
            self._covariance = matmul(draws.T, draws) / _DRAWS
        return self._covariance

    def plan(self, point: int, noise: float, rng: np.random.Generator) -> None:
        """Condition on a reading there that comes out as predicted, so only the spread changes."""
        covariance = self.covariance(rng)
        column, floor = covariance[point], 1e-9 * self.variance.max() + 1e-100
        self._covariance = covariance - np.outer(column, column / (column[point] + noise + floor))
        self.variance = self._covariance.diagonal().clip(0)


def _curved(fit: Fit) -> Posterior:
    """The leading model; or if that is a line or a level, which a run or two settle, a curve."""
    by_weight = (fit.posteriors[at] for at in np.argsort(-fit.weights))
    for posterior in fit.posterior, *by_weight:
        if any(each.role is Role.LENGTH for each in posterior.model.parameters):
            return posterior
    return fit.posterior


class _Responses:
    """The target and the limited responses, each on the scale of its leading model."""

    def __init__(self, fit: Fit, limits: Sequence[Limit], grid: Grid) -> None:
        fits = fit, *(each.fit for each in limits)
        self._fits = [replace(each, rivals=()) if each.rivals else each for each in fits]
        self._limits, self._grid = limits, grid

    def at(self, x: Array) -> list[_Outlook]:
        """The target's outlook, then each limit's."""
        target, *others = self._fits
        if not others:
            return [_Outlook(target, x)]
        rows = self._grid.rows(x)
        return [_Outlook(target, x), *(_Outlook(f, f.encoding.encode(rows)) for f in others)]

    def log_chance(self, outlooks: list[_Outlook]) -> Array:
        """Of meeting every limit, with the responses taken as independent."""
        pairs = zip(self._limits, outlooks[1:], strict=True)
        logs = (limit.log_chance(each.mean, each.std) for limit, each in pairs)
        return sum(logs, np.zeros(len(outlooks[0].mean)))


def to_improve(
    fit: Fit, limits: Sequence[Limit], grid: Grid, sign: int, count: int, rng: np.random.Generator
) -> Array:
    """The points of greatest expected improvement in sign × f, times their chance of the limits."""
    responses = _Responses(fit, limits, grid)

    def best_within_limits(outlooks: list[_Outlook], among: list[int] | slice) -> float:
        is_within = responses.log_chance(outlooks) > _LIKELY
        return np.where(is_within, sign * outlooks[0].mean, -np.inf)[among].max()

    def score(outlooks: list[_Outlook]) -> Array:
        target, log_chance = outlooks[0], responses.log_chance(outlooks)
        if best == -np.inf:  # The first task is to find a point within the limits.
            return log_chance + np.log(target.std)
        return log_chance + log_expected_improvement(sign * target.mean - best, target.std)

    starts = grid.best_rows(sign, rng)
    if limits and len(measured := fit.encoding.x) > len(starts):  # The best may all break a limit.
        some = measured[rng.integers(len(measured), size=_CANDIDATES)]
        starts = np.vstack([starts, grid.near(some, 0.0, rng)])
    best = best_within_limits(responses.at(starts), slice(None))
    if grid.size <= _CANDIDATES:
        x = grid.spread(_CANDIDATES, rng)
    else:
        promising = grid.promising(lambda x: score(responses.at(x)), starts, rng)
        x = np.unique(np.vstack([promising, grid.spread(max(100, 2 * count), rng)]), axis=0)

    x = _without_repeats(x, fit, grid, count)
    outlooks, chosen = responses.at(x), list[int]()
    for _ in range(min(count, len(x))):
        if chosen:  # The last choice is taken as known, so the next must promise more, elsewhere.
            for each in outlooks:
                each.plan(chosen[-1], 0.0, rng)
            best = max(best, best_within_limits(outlooks, chosen))
        chosen.append(_best_other(score(outlooks), chosen))
    return x[chosen]


def to_learn(
    fit: Fit, limits: Sequence[Limit], grid: Grid, count: int, rng: np.random.Generator
) -> Array:
    """The points whose readings most shrink the variance of f, where the limits are met."""
    responses, x = _Responses(fit, limits, grid), grid.spread(_CANDIDATES, rng)
    outlooks, chosen = responses.at(x), list[int]()
    target, log_chance = outlooks[0], responses.log_chance(outlooks)
    weights = np.exp(log_chance - log_chance.max())
    for _ in range(min(count, len(x))):
        if chosen:
            target.plan(chosen[-1], target.noise[chosen[-1]], rng)
        shrinkage = weights @ target.covariance(rng) ** 2
        gains = weights * shrinkage / np.maximum(target.variance + target.noise, 1e-24)
        chosen.append(_best_other(gains, chosen))
    return x[chosen]


def _without_repeats(x: Array, fit: Fit, grid: Grid, count: int) -> Array:
    """Those of x that have not been run, while most of the grid has not and enough are left."""
    inputs = len(fit.encoding.inputs)
    if len(fit.dataset) > _FEW_RUNS:
        return x
    tried = np.unique(fit.encoding.x[:, :inputs], axis=0)
    is_new = cdist(x[:, :inputs], tried, "chebyshev").min(axis=1) > 1e-9
    return x[is_new] if len(tried) < grid.size / 2 and is_new.sum() >= count else x


def _best_other(scores: Array, chosen: list[int]) -> int:
    others = np.setdiff1d(np.arange(len(scores)), chosen)
    return int(others[scores[others].argmax()])
