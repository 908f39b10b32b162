"""Where to measure next."""

from collections.abc import Callable
from typing import Literal, get_args

import numpy as np
import pandas as pd
from scipy.special import erfcx

from gpcore import progress
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.predictions import predict_rows
from gpcore.analysis.fitted.region import Bounds, Region
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.linalg import matmul

Goal = Literal["maximise", "minimise", "learn"]
MOST_SUGGESTIONS = 100
_TASK = "Choosing where to measure"


def suggest(
    fit: Fit,
    goal: Goal = "maximise",
    count: int = 1,
    bounds: Bounds | None = None,
    seed: int = 0,
    level: float = 0.95,
) -> pd.DataFrame:
    """`count` new inputs within `bounds`, the most useful first, with what the fit predicts there.

    To maximise or minimise is to seek the greatest expected improvement; to learn is to shrink
    the curve's variance most, over the whole region. `level` is that of the predictions' limits.
    """
    if goal not in get_args(Goal):
        raise InputError(f"goal must be one of {get_args(Goal)}, not {goal!r}.")
    if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_SUGGESTIONS:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTIONS} suggestions, not {count!r}.")
    region, rng = Region.of(fit.encoding, bounds), np.random.default_rng(seed)
    with progress.stage(_TASK, 0.0, 0.95):
        if goal == "learn":
            x = _to_learn(fit, region, count, rng)
        else:
            x = _to_improve(fit, region, 1 if goal == "maximise" else -1, count, rng)
    return predict_rows(fit, region.rows(x), level)


def log_expected_improvement(gain: Array, std: Array) -> Array:
    """log E max(0, N(gain, std²)), which still ranks points where the expectation underflows."""
    std = np.maximum(std, 1e-12)
    z = np.abs(gain / std).clip(0, 1e6)
    tail = np.log1p(-z * np.sqrt(np.pi / 2) * erfcx(z / np.sqrt(2))) - z * z / 2
    below = tail + np.log(std / np.sqrt(2 * np.pi))
    return np.where(gain > 0, np.log(np.maximum(gain + np.exp(below), 1e-300)), below)


def _to_improve(fit: Fit, region: Region, sign: int, count: int, rng: np.random.Generator) -> Array:
    def moments(x: Array) -> tuple[Array, Array]:
        mean, std = fit.belief_at(x).curve.latent_moments()
        return sign * mean, std

    def improvement(x: Array) -> Array:
        mean, std = moments(x)
        return log_expected_improvement(mean - best, std)

    starts = region.best_rows(sign, rng)
    best = moments(starts)[0].max()
    x = np.unique(
        np.vstack([region.promising(improvement, starts, rng), region.random(100, rng)]), axis=0
    )
    mean, std = moments(x)

    # Each choice is taken to come out as predicted, so the next must promise more than that.
    def score(covariance: Array, chosen: list[int]) -> Array:
        gain = mean - mean[chosen].max(initial=best)
        return log_expected_improvement(gain, np.sqrt(covariance.diagonal().clip(0)))

    return x[_batch(_covariance(fit, x, std, rng), np.zeros(len(x)), score, count)]


def _to_learn(fit: Fit, region: Region, count: int, rng: np.random.Generator) -> Array:
    x = np.unique(region.random(400, rng), axis=0)
    predictive = fit.belief_at(x).predictive
    mean, variance = predictive.latent_moments()
    errors = np.median(fit.encoding.data.readings.error) ** 2
    noise = 1 / fit.model.likelihood.information(predictive.readings, mean) + errors

    def score(covariance: Array, _: list[int]) -> Array:
        return (covariance**2).sum(axis=0) / np.maximum(covariance.diagonal() + noise, 1e-24)

    return x[_batch(_covariance(fit, x, np.sqrt(variance), rng), noise, score, count)]


def _covariance(fit: Fit, x: Array, std: Array, rng: np.random.Generator) -> Array:
    """Of the standardised curve: its exact `std`, with correlations from joint draws."""
    draws = fit.posterior.sample_latent(x, 2000, int(rng.integers(2**31)))
    draws = (draws - draws.mean(axis=0)) * std / np.maximum(draws.std(axis=0), 1e-12)
    return matmul(draws.T, draws) / len(draws)


def _batch(
    covariance: Array, noise: Array, score: Callable[[Array, list[int]], Array], count: int
) -> list[int]:
    """The best candidate, then the best once that has been measured, and so on."""
    chosen: list[int] = []
    floor = 1e-9 * covariance.diagonal().max() + 1e-100
    for _ in range(count):
        uses = np.bincount(chosen, minlength=len(noise))
        best = int(np.where(uses == uses.min(), score(covariance, chosen), -np.inf).argmax())
        column = covariance[best]
        covariance = covariance - np.outer(column, column) / (column[best] + noise[best] + floor)
        chosen.append(best)
    return chosen
