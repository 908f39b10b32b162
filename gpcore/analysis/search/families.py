"""The kinds of reading that a target may be, and the way from a fit of one kind to another."""

import math
import re
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree
from scipy.special import betaln

from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import Warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array
from gpcore.likelihoods import (
    Bernoulli,
    Beta,
    BetaBinomial,
    Binomial,
    Contaminated,
    Gamma,
    Gaussian,
    HurdleGamma,
    Likelihood,
    NegativeBinomial,
    Poisson,
    ScaleMixture,
    StudentT,
)
from gpcore.likelihoods.readings import BELOW
from gpcore.model.gp import GP
from gpcore.tables import column_kind

# Kinds that differ from one another only in their scatter, so that any can follow another's curve.
SIBLINGS: tuple[tuple[type[Likelihood], ...], ...] = (
    (NegativeBinomial, Poisson),
    (BetaBinomial, Binomial),
    (Contaminated, StudentT, Gaussian),
)
_FEWEST_ROWS = 8  # that can show two numbers to be the only ones
_PERCENT_NAME = re.compile(r"(?i)%|per ?cent|pct|share|humid")


def likely_families(dataset: Dataset) -> list[type[Likelihood]]:
    """The kinds from which a search starts, the likeliest first. Siblings come later."""
    roles, y = dataset.roles, dataset.values
    low, high = y.min(), y.max()
    if roles.trials is not None:
        return [BetaBinomial]
    is_two_valued = not roles.extras and bool(((y == low) | (y == high)).all())
    if is_two_valued and (len(y) >= _FEWEST_ROWS or (low, high) == (0, 1)):
        return [Bernoulli]
    is_whole, zeros = not obstacle_to(dataset, Poisson), np.count_nonzero(y == 0)
    if roles.exposure is not None:
        return [NegativeBinomial if is_whole else HurdleGamma if zeros else Gamma]
    if roles.y_error is not None or low < 0:
        return [Gaussian]
    typical = np.median(y[y > 0])
    # Whole numbers are often rounded measurements, or amounts of money.
    may_count = is_whole and typical <= 2000 and np.gcd.reduce(y.astype(np.int64)) == 1
    # In a dated series large counts are measurements, for a log link would compound their trend.
    is_dated = [column_kind(dataset.frame[name]) for name in dataset.x] == ["date"]
    may_count &= not is_dated or low <= 20
    meets_bounds = high >= 98 or (high >= 90 and low <= 20)
    is_percent = high <= 100 and (meets_bounds or bool(_PERCENT_NAME.search(str(roles.y))))
    others: dict[type[Likelihood], object] = {
        NegativeBinomial: may_count,
        Beta: high <= 1 or is_percent,
        HurdleGamma: zeros > 1 and not (may_count and typical <= 50),
    }
    found = [family for family, is_allowed in others.items() if is_allowed]
    is_at_floor = zeros or (may_count and low <= 2)  # A Gaussian would reach below it.
    return [*found, Gaussian] if is_at_floor else [Gaussian, *found]


def has_detection_limit(dataset: Dataset) -> bool:
    """Whether y is a positive amount with limits near zero. Untransformed, it would sink below."""
    is_below = np.any(dataset.sides_in(dataset.frame) == BELOW)
    return bool(is_below and 0 < 2 * dataset.values.min() <= dataset.values.max())


def siblings_of(family: type[Likelihood]) -> list[type[Likelihood]]:
    return [each for group in SIBLINGS if family in group for each in group if each is not family]


def rounding_step(dataset: Dataset) -> float | None:
    """The step to which y is rounded, if some kinds give it probabilities and others densities."""
    y, families = dataset.values, likely_families(dataset)
    is_bounded = Beta in families and bool(np.isin(y, (0, 1 if y.max() <= 1 else 100)).any())
    if NegativeBinomial in families:
        return 1.0
    return float(np.diff(np.unique(y)).min()) if HurdleGamma in families or is_bounded else None


def suited(likelihood: Likelihood, encoding: Encoding) -> Likelihood:
    """A share of 0 or 1 stands for those that would have been rounded to it."""
    if not isinstance(likelihood, Beta):
        return likelihood
    y = encoding.target.standardise(encoding.dataset.values)
    gaps = np.minimum(y, 1 - y)
    return replace(likelihood, edge=float(gaps[gaps > 0].min(initial=0.1)) / 2)


def as_family(fit: Fit, family: type[Likelihood], warp: Warp | None = None) -> Fit:
    """About the same curve and scatter, under another kind of reading or transform of y."""
    old, y = fit.encoding, fit.dataset.y
    warps = {name: each for name, each in old.warps.items() if name != y}
    if warp is None and issubclass(family, ScaleMixture):
        warp = old.warps.get(y)
    if warp and not warp.is_linear:
        warps[y] = warp
    encoding = Encoding(fit.dataset, warps, family=family)
    # A transform leaves y standardised, so the kernel suits it as it is.
    factor = 1.0 if family is old.family else (encoding.sensitivity / old.sensitivity) ** 2
    likelihood = fit.model.likelihood if family is old.family else suited(family(), encoding)
    if isinstance(likelihood, ScaleMixture):
        noise = fit.model.noise_variance
        likelihood = replace(likelihood, noise_variance=factor * noise if noise else 0.3)
    kernel = fit.model.kernel.scaled(factor)
    model = GP(kernel, likelihood=likelihood)
    held = {p.name: p.value for p in fit.model.kernel.parameters if p.name in fit.fixed}
    return Fit(encoding, model.with_parameters(held), fit.solver, fit.fixed)


def _held_out_errors(fit: Fit) -> Array:
    """Of the exact readings, in sds."""
    readings, (mean, variance) = fit.encoding.data.readings, fit.posterior.cavities()
    noise = fit.model.likelihood.variance(readings, mean)
    errors = (readings.y - mean) / np.sqrt(variance + noise + 1e-300)
    is_exact = np.broadcast_to(readings.side, len(errors)) == 0
    # Many equal readings are no heavy tail, though a robust likelihood would shrink round them.
    has_ties = np.unique_counts(readings.y[is_exact]).counts.max(initial=0) > len(errors) / 3
    return errors[is_exact & (not has_ties)]


def _gain_from_tails(errors: Array) -> float:
    """The log likelihood that the best Student's t would gain over the best Gaussian."""
    squares = errors[:: 1 + len(errors) // 5000] ** 2 + 1e-100
    degrees, scale = np.array([[1.0], [2.0], [4.0], [8.0]]), np.median(squares)
    for _ in range(15):  # Expectation maximisation, for the squared scale.
        scale = np.mean((degrees + 1) * squares / (degrees + squares / scale), 1, keepdims=True)
    logs = -(degrees + 1) / 2 * np.log1p(squares / (scale * degrees)) - np.log(scale * degrees) / 2
    logs = (logs - betaln(degrees / 2, 0.5)).mean(axis=1)
    return float(len(errors) * (logs.max() + 0.5 * np.log(2 * np.pi * math.e * squares.mean())))


def has_heavy_tails(fit: Fit, to_beat: float) -> bool:
    """Whether a robust likelihood may gain more than `to_beat` over this Gaussian fit.

    Where the curve is about as doubtful as a reading, large errors may well be the curve's.
    """
    errors = _held_out_errors(fit)
    is_noise = np.mean(fit.posterior.cavities()[1]) < fit.model.noise_variance / 2
    least = to_beat + 0.5 * np.log(len(fit.dataset))
    return bool(len(errors) > 10 and is_noise and _gain_from_tails(errors) > least)


def has_outliers(fit: Fit) -> bool:
    """Whether a few errors are so large as to bend this Gaussian fit, and hide its form."""
    errors = _held_out_errors(fit)
    sizes = np.abs(errors - np.median(errors)) if len(errors) > 10 else np.ones(1)
    return bool(np.sqrt(np.mean(sizes**2)) > 1.5 * np.quantile(sizes, 0.68))


def outliers_have_company(fit: Fit) -> bool:
    """Whether neighbouring readings bear most of the outliers out, as at a peak or a step."""
    rows, data = fit.outliers[:1000], fit.encoding.data
    if not len(rows) or len(data) < 3:
        return False
    y = data.readings.y
    neighbours = KDTree(data.x).query(data.x[rows], k=3)[1]
    gaps = np.abs(y[neighbours] - y[rows, None])
    errors = np.abs(y - fit.posterior.cavities()[0])[rows, None]
    bears_out = (gaps < errors / 2) | np.isin(neighbours, fit.outliers)
    # The very same value twice is a stuck sensor, or a code.
    return bool((bears_out & (gaps > 0)).any(axis=1).mean() > 0.5)
