"""Partial residuals: each reading as it would be if the other inputs were at their held values."""

from collections.abc import Collection

import numpy as np

from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Array, Indices, own_rng
from gpcore.likelihoods import Bernoulli
from gpcore.likelihoods.links import Log


def is_adjustable(fit: Fit, kept: Collection[int]) -> bool:
    """Whether any input is held, besides those at `kept`. A yes or a no cannot be moved."""
    return len(set(kept)) < len(fit.encoding.inputs) and fit.encoding.family is not Bernoulli


def some_rows(fit: Fit, among: np.ndarray, most: int) -> Indices:
    """Of the rows marked in `among`, a sample, and besides it some of the outliers."""
    rows = np.flatnonzero(among)
    if len(rows) <= most:
        return rows
    outliers = fit.outliers[among[fit.outliers]]
    sample = own_rng().choice(rows, most, replace=False)
    return np.union1d(sample, outliers[:: 1 + 4 * len(outliers) // most])


def adjusted_readings(fit: Fit, rows: Indices, point: Array, kept: Collection[int]) -> Array:
    """The rows' readings, with all inputs but those at `kept` moved to the encoded `point`.

    Each keeps its residual from the leading model's curve: on the scale that the model sees, as a
    ratio for counts and amounts, and as a difference for shares.
    """
    encoding, readings = fit.encoding, fit.dataset.rates[rows]
    own = encoding.of_subject(encoding.x[rows])
    is_kept = np.isin(np.arange(encoding.width), list(kept))
    x = np.vstack([own, np.where(is_kept, own, point)])
    f = fit.posterior.solution.mean(x) + encoding.offset
    before, after = np.split(f, 2)
    link, target = fit.model.likelihood.link, encoding.target
    if link.is_identity:
        return target.restore(target.standardise(readings) + after - before)
    if isinstance(link, Log):
        return readings * np.exp((after - before).clip(-30, 30))
    before, after = np.split(fit.response_at(x).average(f), 2)
    return (readings + after - before).clip(0, max(target.high, after.max()))
