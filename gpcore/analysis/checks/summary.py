"""How well the fit predicts rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gpcore import progress
from gpcore.analysis.checks.findings import Finding, findings
from gpcore.analysis.checks.forecasts import earlier_forecasts
from gpcore.analysis.checks.residuals import Residuals
from gpcore.analysis.fitted.fit import Fit

_TASK = "Checking the fit"
_MOST_QUANTILES = 400
_STATED = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True, eq=False)
class Checks:
    # Each row predicted from all the others, with the data set's index and order: actual,
    # predicted (the median), residual (in sds) and is_outlier.
    rows: pd.DataFrame
    quantiles: pd.DataFrame  # normal, residual: on the diagonal if the residuals are normal
    coverage: pd.DataFrame  # stated, achieved: for the band of a new reading
    # For a series: cutoff, x, actual, predicted, lower, upper (95%, for a new reading).
    forecasts: pd.DataFrame | None
    findings: tuple[Finding, ...]


def check(fit: Fit) -> Checks:
    with progress.stage(_TASK, 0.0, 0.4):
        residuals = Residuals.of(fit)
    with progress.stage(_TASK, 0.4, 0.7):
        found = findings(residuals)
    with progress.stage(_TASK, 0.7, 1.0):
        forecasts = earlier_forecasts(fit)
    frame = fit.dataset.frame
    rows = {
        "actual": frame[fit.dataset.y].to_numpy(float),
        "predicted": fit.encoding.target.restore(residuals.predicted),
        "residual": residuals.scores,
        "is_outlier": residuals.is_outlier,
    }
    coverage = {"stated": _STATED, "achieved": [residuals.coverage(each) for each in _STATED]}
    return Checks(
        pd.DataFrame(rows, frame.index),
        _quantiles(residuals),
        pd.DataFrame(coverage),
        forecasts,
        found,
    )


def _quantiles(residuals: Residuals) -> pd.DataFrame:
    """Sorted residuals against normal quantiles, thinned in the middle and never in the tails."""
    count = len(residuals)
    normal = ndtri((np.arange(count) + 0.5) / count)
    ranks = np.arange(count)
    if count > _MOST_QUANTILES:
        ranks = np.unique(normal.searchsorted(np.linspace(normal[0], normal[-1], _MOST_QUANTILES)))
    return pd.DataFrame({"normal": normal[ranks], "residual": np.sort(residuals.scores)[ranks]})
