"""Fields for a value of a column: a number, a date or a category. Each gives its `Scale` number."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.data.scale import Scale
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound, remember, stored_number

# Streamlit's date fields otherwise allow only ten years either side of their value.
_FIRST_DATE, _LAST_DATE = datetime(100, 1, 1), datetime(9999, 1, 1)
_LIMITS = {"number": (-1e100, 1e100), "date": (-5.9e10, 2.2e11)}


def column_input(
    label: str,
    scale: Scale,
    key: str,
    number: float,
    on_change: Callable[[float], object],
    width: int = 160,
) -> None:
    """`width` is that of a number's field."""

    def change(value: Any) -> object:
        return None if value is None else on_change(float(scale.numbers([value])[0]))

    label, key, (value,) = literal(label), f"{scale.kind} {key}", scale.values(np.array([number]))
    if scale.kind == "text":
        st.selectbox(label, scale.categories, width=200, **bound(key, value, change))
    elif scale.kind == "date":
        step = 1 if scale.high - scale.low < 86400 else 60  # Within a day, seconds are shown.
        moment = pd.Timestamp(value).floor(f"{step}s").to_pydatetime()
        limits: dict[str, Any] = {"min_value": _FIRST_DATE, "max_value": _LAST_DATE}
        st.datetime_input(
            label,
            format="YYYY-MM-DD",
            step=step,
            width=220,
            **limits,
            **bound(key, moment, change, is_typed=True),
        )
    else:
        step = 10 ** np.floor(np.log10((scale.high - scale.low) / 20 or 1))
        st.number_input(
            label,
            step=float(step),
            format="%.10g",
            width=width,
            **bound(key, float(value), change, is_typed=True),
        )


def stored_column_value(scale: Scale, name: str, default: float) -> float:
    if scale.kind == "text":
        return round(stored_number(name, default, -0.49, scale.high + 0.49))
    return stored_number(name, default, *_LIMITS[scale.kind])


def column_value(label: str, scale: Scale, name: str, default: float, width: int = 160) -> float:
    """A field whose number is a setting of the view."""
    number = stored_column_value(scale, name, default)
    column_input(label, scale, name, number, partial(remember, name), width)
    return number


def column_range(scale: Scale, name: str, prefix: str = "") -> tuple[Any, Any]:
    """Fields for a range, by default the data's; gives its ends as the column's own values."""
    is_long = max(len(f"{end:.10g}") for end in (scale.low, scale.high)) > 5
    width = 160 if prefix or is_long else 116  # Two short ones fit beside a chart.
    ends = [
        column_value(f"{prefix}{label}", scale, f"{name} {scale.name} {label}", default, width)
        for label, default in (("From", scale.low), ("To", scale.high))
    ]
    return tuple(scale.values(np.sort(ends)))
