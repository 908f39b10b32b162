"""How well the fit predicts rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtri

from gpcore import progress
from gpcore.analysis.checks.findings import Finding, findings
from gpcore.analysis.checks.forecasts import earlier_forecasts, skill
from gpcore.analysis.checks.residuals import Residuals, coverage, quantile_residuals
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.subjects import new_subjects
from gpcore.arrays import Array
from gpcore.likelihoods import Bernoulli
from gpcore.threads import one_thread

_TASK = "Checking the fit"
_MOST_QUANTILES = 400
_STATED = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True, eq=False)
class Checks:
    # Each row predicted from all the others, or from other subjects, with the data set's index and
    # order: actual, predicted, residual (in sds) and is_outlier.
    rows: pd.DataFrame
    quantiles: pd.DataFrame  # normal, residual: on the diagonal if the residuals are normal
    coverage: pd.DataFrame  # stated, achieved: for the band of a new reading
    # For a series: cutoff, x, actual, predicted, lower, upper (95%, for a new reading), naive.
    forecasts: pd.DataFrame | None
    findings: tuple[Finding, ...]
    # For yes or no, in groups of like rows: predicted, actual, and its 95% lower and upper.
    calibration: pd.DataFrame | None

    @property
    def forecast_skill(self) -> float | None:
        """The share of the naive forecast's mean absolute error that the model saves."""
        return None if self.forecasts is None else skill(self.forecasts)


@one_thread()
def check(fit: Fit) -> Checks:
    """Held-out predictions, the coverage of the bands, and any faults, each with its repair.

    Args:
        fit: the fit to test. A series is also refitted to forecast from earlier cut-offs.
    """
    with progress.stage(_TASK, 0.0, 0.4):
        residuals = Residuals.of(fit)
    with progress.stage(_TASK, 0.4, 0.7):
        found = findings(residuals)
    with progress.stage(_TASK, 0.7, 1.0):
        forecasts = earlier_forecasts(fit)
        means, ranks, scores = _held_out(residuals)
    frame = fit.dataset.frame
    predicted = means / fit.dataset.sizes_in(frame)
    rows = {
        "actual": fit.dataset.rates,
        "predicted": predicted,
        "residual": scores,
        "is_outlier": residuals.is_outlier | fit.is_outlier,
    }
    achieved = [coverage(ranks, each) for each in _STATED]
    return Checks(
        pd.DataFrame(rows, frame.index),
        _quantiles(scores),
        pd.DataFrame({"stated": _STATED, "achieved": achieved}),
        forecasts,
        found,
        _calibration(fit, predicted) if fit.encoding.family is Bernoulli else None,
    )


def _held_out(residuals: Residuals) -> Array:
    """Each row's predicted mean, rank and score. A subject's rows are left out together.

    The findings rest on single rows all the same, since those residuals are nearly independent.
    """
    fit = residuals.fit
    if not fit.encoding.subject:
        return np.array([fit.held_out.curve.mean, residuals.ranks, residuals.scores])
    beliefs, rows = new_subjects(fit)
    means, ranks = np.hstack([[each.curve.mean, each.ranks] for each in beliefs])[:, rows.argsort()]
    return np.array([means, ranks, quantile_residuals(ranks)])


def _quantiles(scores: Array) -> pd.DataFrame:
    """Sorted residuals against normal quantiles, thinned in the middle and never in the tails."""
    count = len(scores)
    normal = ndtri((np.arange(count) + 0.5) / count)
    ranks = np.arange(count)
    if count > _MOST_QUANTILES:
        ranks = np.unique(normal.searchsorted(np.linspace(normal[0], normal[-1], _MOST_QUANTILES)))
    return pd.DataFrame({"normal": normal[ranks], "residual": np.sort(scores)[ranks]})


def _calibration(fit: Fit, predicted: Array) -> pd.DataFrame:
    """How often yes comes where a chance is predicted, with Jeffreys's interval."""
    chances = fit.encoding.target.standardise(predicted)
    groups = np.array_split(np.argsort(chances), np.clip(len(chances) // 20, 2, 12))
    rows = np.array([len(each) for each in groups])
    yes = np.array([fit.encoding.data.readings.y[each].sum() for each in groups])
    lower, upper = betaincinv(yes + 0.5, rows - yes + 0.5, [[0.025], [0.975]])
    return pd.DataFrame(
        {
            "predicted": [chances[each].mean() for each in groups],
            "actual": yes / rows,
            "lower": np.minimum(lower, yes / rows),
            "upper": np.maximum(upper, yes / rows),
        }
    )
