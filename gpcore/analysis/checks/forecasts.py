"""Forecasts from earlier cut-offs. Leave-one-out flatters a series, as it sees both sides."""

from itertools import pairwise

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.refit import refitted
from gpcore.arrays import Array, Indices

_CUTOFFS = (0.7, 0.8, 0.9)  # as shares of the rows
_FEWEST_ROWS = 20
_MOST_ROWS = 100_000  # to forecast from: the latest
_MOST_POINTS = 300  # in one forecast


def earlier_forecasts(fit: Fit) -> pd.DataFrame | None:
    """The rows after each cut-off, from a model that is tuned on the rows up to it alone."""
    time = fit.encoding.time
    if len(fit.dataset) < _FEWEST_ROWS or time is None:
        return None
    x = fit.encoding.x[:, time]
    order = np.argsort(x, kind="stable")[-_MOST_ROWS:]
    if fit.encoding.width > 1 and not np.diff(x[order]).all():
        return None  # several series in one table
    cutoffs = np.quantile(x[order], [*_CUTOFFS, 1], method="lower")
    ends = np.unique(x[order].searchsorted(cutoffs, side="right"))
    splits = [(order[:cut], order[cut:end]) for cut, end in pairwise(ends)]
    forecasts = progress.each("Forecasting", lambda split: _forecast(fit, time, *split), splits)
    return pd.concat(forecasts, ignore_index=True) if forecasts else None


def skill(forecasts: pd.DataFrame) -> float:
    """The share of the naive forecast's mean absolute error that the model saves."""
    own, naive = (
        (forecasts[name] - forecasts["actual"]).abs().mean() for name in ("predicted", "naive")
    )
    return float(1 - own / naive) if naive else -np.inf if own else 0.0


def forecast_verdict(fit: Fit, forecasts: pd.DataFrame) -> str:
    """Their skill and their coverage, in words."""
    saved, period = skill(forecasts), _season(fit)
    naive = "the last reading"
    if period:
        naive = f"the last {fit.encoding.inputs[fit.encoding.time or 0].distance_text(period)}"
    change = f"{saved:.0%} less than" if saved >= 0 else f"{-saved:.0%} more than"
    held = forecasts["actual"].between(forecasts["lower"], forecasts["upper"]).mean()
    return (
        f"Its error is {change if np.isfinite(saved) else 'more than'} that of repeating "
        f"{naive.replace('last 1 ', 'last ')}, and its 95% band holds {held:.0%} of the readings."
    )


def _season(fit: Fit) -> float | None:
    """The standardised period that the naive forecast repeats: the longest of the model's."""
    return max(
        (each.period for each in fit.cycles if each.position == fit.encoding.time), default=None
    )


def _forecast(fit: Fit, time: int, past: Indices, future: Indices) -> pd.DataFrame:
    future, dataset = future[:: 1 + (len(future) - 1) // _MOST_POINTS], fit.dataset
    found = refitted(fit, past).predict(dataset.frame.iloc[future])
    x, sizes = dataset.frame[dataset.x[time]], dataset.sizes_in(dataset.frame.iloc[future])
    return pd.DataFrame(
        {
            "cutoff": x.iloc[past[-1]],
            "x": x.iloc[future].array,
            "actual": dataset.rates[future],
            "predicted": found["mean"].to_numpy() / sizes,
            "lower": found["observed_lower"].to_numpy() / sizes,
            "upper": found["observed_upper"].to_numpy() / sizes,
            "naive": _naive(fit, fit.encoding.x[:, time], past, future),
        }
    )


def _naive(fit: Fit, x: Array, past: Indices, future: Indices) -> Array:
    """The latest reading at the same point of the season, or without one the latest of all."""
    times = x[future]
    if period := _season(fit):
        times = times - period * np.ceil((times - x[past[-1]]) / period - 1e-9)
    return np.interp(times, x[past], fit.dataset.rates[past])
