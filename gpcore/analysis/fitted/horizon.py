"""The next inputs of a series, in its own steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.region import held_values
from gpcore.analysis.fitted.slices import input_position
from gpcore.errors import InputError


def horizon(
    fit: Fit, steps: int, along: str | None = None, at: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """`steps` rows past the end of the data. Months and working days follow the calendar."""
    scale = fit.encoding.inputs[input_position(fit.encoding, along)]
    if scale.kind == "text":
        raise InputError(f"“{scale.name}” holds categories, so nothing comes next.")
    last = np.unique(scale.numbers(fit.dataset.frame[scale.name].nlargest(10_000)))[-50:]
    step = np.median(np.diff(last)) if len(last) > 1 else (scale.high - scale.low) / 10
    if scale.kind == "date" and scale.high + step * steps > 2.2e11:
        raise InputError("That horizon passes the year 9000. Ask for fewer steps.")
    values = scale.values(scale.high + step * np.arange(1, steps + 1))
    if scale.kind == "date" and len(last) > 2:
        dates = pd.DatetimeIndex(scale.values(last[-12:]))
        if frequency := pd.infer_freq(dates):
            values = pd.date_range(dates[-1], periods=steps + 1, freq=frequency)[1:].to_numpy()
    return pd.DataFrame(held_values(fit.encoding, at) | {scale.name: values})
