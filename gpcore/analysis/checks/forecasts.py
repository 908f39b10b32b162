"""Forecasts from earlier cut-offs. Leave-one-out flatters a series, as it sees both sides."""

from itertools import pairwise

import numpy as np
import pandas as pd

from gpcore import progress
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
    x = fit.encoding.x[:, 0]
    order = np.argsort(x, kind="stable")[-_MOST_ROWS:]
    cutoffs = np.quantile(x[order], [*_CUTOFFS, 1], method="lower")
    ends = np.unique(x[order].searchsorted(cutoffs, side="right"))
    splits = [(order[:cut], order[cut:end]) for cut, end in pairwise(ends)]
    forecasts = progress.each("Forecasting", lambda split: _forecast(fit, *split), splits)
    return pd.concat(forecasts, ignore_index=True) if forecasts else None


def _forecast(fit: Fit, past: Indices, future: Indices) -> pd.DataFrame:
    future, dataset = future[:: 1 + (len(future) - 1) // _MOST_POINTS], fit.dataset
    earlier = Fit(fit.encoding.part(past, own_level=True), fit.model, fit.solver)
    found = earlier.predict(dataset.frame.iloc[future])
    x, sizes = dataset.frame[dataset.x[0]], dataset.sizes_in(dataset.frame.iloc[future])
    return pd.DataFrame(
        {
            "cutoff": x.iloc[past[-1]],
            "x": x.iloc[future].array,
            "actual": dataset.rates[future],
            "predicted": found["mean"].to_numpy() / sizes,
            "lower": found["observed_lower"].to_numpy() / sizes,
            "upper": found["observed_upper"].to_numpy() / sizes,
        }
    )
