"""Predictions and suggestions, drawn on the fit."""

from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.predictions import added_columns
from gpcore.analysis.fitted.slices import input_position
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREEN, ORANGE, RED, Figure, Panel, Trace
from gpcore.figures.cloud import MOST_MARKERS
from gpcore.figures.curves import with_hover

_MOST_MARKED = 150


def _with_bars(trace: Trace, lower: Any, upper: Any, colour: str, thickness: float) -> Trace:
    y = np.asarray(trace["y"], float)
    arms = {"array": np.asarray(upper, float) - y, "arrayminus": y - np.asarray(lower, float)}
    return trace | {"error_y": arms | {"color": colour, "thickness": thickness, "width": 0}}


def _result_marks(x: Any, results: pd.DataFrame, name: str, level: float) -> list[Trace]:
    names = ["mean", "lower", "upper", "observed_lower", "observed_upper"]
    mean, lower, upper, low, high = added_columns(results)[names].to_numpy(float).T
    dots = base.markers(x, mean, name, RED, size=8)
    wide = base.markers(x, mean, f"New reading, {100 * level:g}%", ORANGE, symbol="square")
    narrow = base.markers(x, mean, f"Curve, {100 * level:g}%", BLUE, symbol="square")
    return [
        _with_bars(wide, low, high, ORANGE, 2),
        _with_bars(narrow, lower, upper, BLUE, 5),
        base.hovering(dots, "%{x}: %{y:.5~g}"),
    ]


def marked_figure(
    fit: Fit, panel: Panel, along: str, results: pd.DataFrame, name: str, height: int = 340
) -> Figure:
    """`panel` with rows of `predict_rows` marked on it; many rows become a shaded stretch."""
    scale = fit.encoding.inputs[input_position(fit.encoding, along)]
    if len(results) > _MOST_MARKED:
        numbers = scale.numbers(results[along])
        panel.shapes.append(
            base.stretch(base.positions(scale, [numbers.min(), numbers.max()]), RED)
        )
    elif len(results):
        dots = base.markers(
            base.places(scale, results[along]), added_columns(results)["mean"].to_numpy(), name, RED
        )
        panel.traces.append(
            dots | {"marker": {"color": RED, "size": 10 if len(results) < 20 else 4}}
        )
    return with_hover(
        base.figure(f"The fit, with the {name.lower()} marked.", panel, height=height)
    )


def rows_figure(
    results: pd.DataFrame, target: Scale, name: str, level: float, height: int = 340
) -> Figure:
    """The first rows of `predict_rows` in order, each with both intervals."""
    results = results.head(_MOST_MARKED)
    rows = np.arange(1.0, len(results) + 1)
    across = base.axis("Row", range=[0.3, len(rows) + 0.7], dtick=1 + len(rows) // 15)
    panel = Panel(_result_marks(rows, results, name, level), across, base.column_axis(target))
    return base.figure(
        f"The {name.lower()}, row by row, with their intervals.", panel, height=height
    )


def subject_marks(fit: Fit, scale: Scale, code: int) -> list[Trace]:
    """One subject's own readings, among all the rest."""
    rows = np.flatnonzero(fit.encoding.x[:, -1] == code)
    rows = rows[:: 1 + len(rows) // MOST_MARKERS]
    x = base.places(scale, fit.dataset.frame[scale.name].iloc[rows])
    dots = base.markers(x, fit.dataset.rates[rows], "Its readings", GREEN, size=9, symbol="diamond")
    return [dots] if len(rows) else []
