"""Forecasts from earlier cut-offs. Leave-one-out flatters a series, as it sees both sides."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from gpcore import progress
from gpcore.analysis.fitted.belief import Belief
from gpcore.analysis.fitted.fit import Fit
from gpcore.arrays import Indices

_CUTOFFS = (0.7, 0.8, 0.9)  # as shares of the rows
_FEWEST_ROWS = 20
_MOST_ROWS = 100_000  # to forecast from: the latest
_MOST_POINTS = 300  # in one forecast


def is_series(fit: Fit) -> bool:
    """Whether the one input is a date, or rises from row to row in mostly even steps."""
    scale, *others = fit.encoding.inputs
    if others or scale.kind == "text":
        return False
    steps = np.diff(scale.numbers(fit.dataset.frame[scale.name]))
    usual = np.median(steps)
    is_even = np.mean(np.abs(steps - usual) < 0.15 * abs(usual)) > 0.8
    return scale.kind == "date" or bool(is_even)


def earlier_forecasts(fit: Fit) -> pd.DataFrame | None:
    """The rows after each cut-off, from the rows up to it alone, under the same hyperparameters."""
    if len(fit.dataset) < _FEWEST_ROWS or not is_series(fit):
        return None
    x = fit.encoding.observations.x[:, 0]
    order = np.argsort(x, kind="stable")[-_MOST_ROWS:]
    cutoffs = np.quantile(x[order], [*_CUTOFFS, 1], method="lower")
    ends = np.unique(x[order].searchsorted(cutoffs, side="right"))
    splits = [(order[:cut], order[cut:end]) for cut, end in pairwise(ends)]
    forecasts = progress.each("Forecasting", lambda split: _forecast(fit, *split), splits)
    return pd.concat(forecasts, ignore_index=True) if forecasts else None


def _forecast(fit: Fit, past: Indices, future: Indices) -> pd.DataFrame:
    future = future[:: 1 + (len(future) - 1) // _MOST_POINTS]
    rows, frame, target = fit.encoding.observations, fit.dataset.frame, fit.encoding.target
    known, wanted = rows.take(past), rows.take(future)
    level = known.y.mean()  # The mean of all rows would give the future away.
    solution = fit.solver.condition(fit.model.problem(replace(known, y=known.y - level)))
    mean, variance = solution.predict(wanted.x)
    std = np.sqrt(variance + wanted.noise(fit.model.noise_variance))
    reading = Belief(target, np.ones(1), level + mean[None], std[None])
    lower, upper = reading.interval(0.95)
    x = frame[fit.dataset.x[0]]
    return pd.DataFrame(
        {
            "cutoff": x.iloc[past[-1]],
            "x": x.iloc[future].array,
            "actual": frame[target.name].iloc[future].to_numpy(float),
            "predicted": reading.quantile(0.5),
            "lower": lower,
            "upper": upper,
        }
    )
