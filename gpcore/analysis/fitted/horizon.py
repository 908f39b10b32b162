"""The next inputs of a series, in its own steps, and the forecast there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.cadence import Cadence
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import held_values
from gpcore.analysis.fitted.slices import input_position
from gpcore.errors import InputError

MOST_STEPS = 1_000_000
_RECENT = 100  # numbers that settle the step


def forecast(
    fit: Fit,
    steps: int,
    level: float = 0.95,
    *,
    along: str | None = None,
    at: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The next steps of a series: the input's column, then the columns of `fit.predict`.

    Dates keep to the calendar and to their time zone. Numbers go on in even steps.

    Args:
        fit: the fitted series.
        steps: how many rows to give, from the step after the last fitted row.
        level: the share of the probability that lies between each pair of limits.
        along: the input that advances; by default the first of dates, or else of numbers.
        at: values for the other inputs; by default, their medians or commonest categories.
    """
    rows = horizon(fit, steps, along, at)
    return pd.concat([rows[_advancing(fit, along).name], fit.predict(rows, level)], axis=1)


def horizon(
    fit: Fit, steps: int, along: str | None = None, at: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Every input at `steps` rows past the end of the data. The arguments are `forecast`'s."""
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= MOST_STEPS:
        raise InputError(f"steps must be a whole number from 1 to {MOST_STEPS:,}, not {steps!r}.")
    scale = _advancing(fit, along)
    column = fit.dataset.frame[scale.name]
    numbers = scale.numbers(column)
    ordinary = column[(scale.low <= numbers) & (numbers <= scale.high)]  # without wild inputs
    following = _next_dates if scale.kind == "date" else _next_numbers
    values = following(ordinary if scale.low < scale.high else column, int(steps))
    return pd.DataFrame(held_values(fit.encoding, at) | {scale.name: values})


def _advancing(fit: Fit, along: str | None) -> Scale:
    inputs = fit.encoding.inputs
    if along is None:
        along = next((each.name for each in inputs if each.kind == "date"), None)
    scale = inputs[input_position(fit.encoding, along)]
    if scale.kind == "text":
        raise InputError(f"“{scale.name}” holds categories, so nothing comes next.")
    return scale


def _next_dates(column: pd.Series, steps: int) -> pd.DatetimeIndex:
    first = pd.Timestamp(column.iloc[0])
    dates = pd.DatetimeIndex(pd.to_datetime(column, utc=True, cache=False)).as_unit("us")
    dates = dates.unique().sort_values().tz_convert(first.tz or "UTC")
    return Cadence.of(dates).after(dates[-1], steps).tz_convert(first.tz)


def _next_numbers(column: pd.Series, steps: int) -> np.ndarray:
    numbers = np.unique(column.to_numpy(float))[-_RECENT:]
    gaps = np.diff(numbers)
    multiples = np.rint(gaps / gaps.min())
    is_grid = np.abs(gaps / gaps.min() - multiples).max() < 0.1 and np.mean(multiples == 1) >= 0.1
    # The average step undoes rounding, as in months written 2024.083, 2024.167, 2024.25.
    step = gaps.sum() / multiples.sum() if is_grid else np.quantile(gaps, 0.5, method="lower")
    values = numbers[-1] + step * np.arange(1, steps + 1)
    is_whole = column.dtype.kind in "iu" and step.is_integer() and np.abs(values).max() < 2**53
    return values.astype(np.int64) if is_whole else values
