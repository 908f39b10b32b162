"""Predictions, answers and suggestions, drawn on the fit."""

from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor, input_position
from gpcore.analysis.views.curve import Curve, path_along
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREEN, ORANGE, RED, Figure, Panel, Trace
from gpcore.figures.cloud import Cloud, data_cloud
from gpcore.figures.curves import curve_panel, with_hover

_MOST_MARKED = 150


def fit_panel(
    fit: Fit,
    along: str,
    at: dict[str, Any],
    level: float,
    reach: Any = (),
    points: Cloud | None = None,
    readings: bool = False,
) -> Panel:
    """The fit along one input, across the data and any values in `reach`."""
    position = input_position(fit.encoding, along)
    scale = fit.encoding.inputs[position]
    numbers = np.append(scale.numbers(reach), [scale.low, scale.high])
    numbers = numbers[np.abs(numbers) < 1e100]
    path = path_along(
        fit, position, anchor(fit.encoding, at), window=(numbers.min(), numbers.max())
    )
    points = points or data_cloud(fit, scale)
    width = f"{100 * level:g}%"
    return curve_panel(
        Curve.of(fit, path, level, readings), fit.encoding.target, points, width=width
    )


def _places(scale: Scale, values: Any) -> np.ndarray:
    return base.positions(scale, scale.numbers(values))


def _with_bars(trace: Trace, lower: Any, upper: Any, colour: str, thickness: float) -> Trace:
    y = np.asarray(trace["y"], float)
    arms = {"array": np.asarray(upper, float) - y, "arrayminus": y - np.asarray(lower, float)}
    return trace | {"error_y": arms | {"color": colour, "thickness": thickness, "width": 0}}


def _result_marks(x: Any, results: pd.DataFrame, name: str, level: float) -> list[Trace]:
    """For the last eight columns of `predict_rows`."""
    mean, _, lower, upper, _, low, high = results.iloc[:, -8:-1].to_numpy(float).T
    dots = base.markers(x, mean, name, RED, size=8)
    wide = base.markers(x, mean, f"New reading, {100 * level:g}%", ORANGE, symbol="square")
    narrow = base.markers(x, mean, f"Curve, {100 * level:g}%", BLUE, symbol="square")
    return [
        _with_bars(wide, low, high, ORANGE, 2),
        _with_bars(narrow, lower, upper, BLUE, 5),
        base.hovering(dots, "%{x}: %{y:.5~g}"),
    ]


def marked_figure(fit: Fit, panel: Panel, along: str, results: pd.DataFrame, name: str) -> Figure:
    """`panel` with rows of `predict_rows` marked on it; many rows become a shaded stretch."""
    scale = fit.encoding.inputs[input_position(fit.encoding, along)]
    if len(results) > _MOST_MARKED:
        numbers = scale.numbers(results[along])
        panel.shapes.append(_stretch(base.positions(scale, [numbers.min(), numbers.max()]), RED))
    elif len(results):
        dots = base.markers(
            _places(scale, results[along]), results.iloc[:, -8].to_numpy(), name, RED
        )
        panel.traces.append(
            dots | {"marker": {"color": RED, "size": 10 if len(results) < 20 else 4}}
        )
    return with_hover(base.figure(f"The fit, with the {name.lower()} marked.", panel, height=340))


def rows_figure(results: pd.DataFrame, target: Scale, name: str, level: float) -> Figure:
    """The first rows of `predict_rows` in order, each with both intervals."""
    results = results.head(_MOST_MARKED)
    rows = np.arange(1.0, len(results) + 1)
    across = base.axis("Row", range=[0.3, len(rows) + 0.7], dtick=1 + len(rows) // 15)
    panel = Panel(_result_marks(rows, results, name, level), across, base.column_axis(target))
    return base.figure(f"The {name.lower()}, row by row, with their intervals.", panel, height=340)


def _stretch(ends: np.ndarray, colour: str) -> dict[str, Any]:
    box = {"type": "rect", "yref": "y domain", "x0": ends[0], "x1": ends[1], "y0": 0, "y1": 1}
    return box | {"fillcolor": base.faint(colour, 0.12), "line": {"width": 0}, "layer": "below"}


def _cross(scale: Scale, x: questions.Estimate, y: questions.Estimate, name: str) -> list[Trace]:
    place, left, right = _places(scale, [x.value, x.lower, x.upper])
    return [
        base.line([left, right], [y.value, y.value], colour=RED, width=3),
        base.line([place, place], [y.lower, y.upper], colour=RED, width=3),
        base.markers([place], [y.value], name, RED, size=11),
    ]


def answer_figure(
    fit: Fit, answer: questions.Answer, along: str, points: Cloud | None = None
) -> Figure:
    scale = fit.encoding.inputs[input_position(fit.encoding, along)]
    if isinstance(answer, questions.OverallPeak):
        panel = fit_panel(fit, along, answer.point, answer.level, (), points)
        if along in answer.locations:
            panel.traces += _cross(scale, answer.locations[along], answer.height, "Answer")
        return with_hover(base.figure(answer.sentence, panel, height=380))

    assert isinstance(answer, questions.LineAnswer)
    panel = fit_panel(fit, along, answer.at, answer.level, answer.between, points)
    panels, ends = [panel], _places(scale, answer.between)
    match answer:
        case questions.Peak():
            panel.traces += _cross(scale, answer.location, answer.height, "Answer")
        case questions.Average(average=mean):
            panel.traces += base.band(ends, np.full(2, mean.lower), np.full(2, mean.upper), "", RED)
            panel.traces.append(base.line(ends, np.full(2, mean.value), "Average", RED))
        case questions.Slope():
            for stretches, colour in (answer.rising, GREEN), (answer.falling, RED):
                panel.shapes += [_stretch(_places(scale, each), colour) for each in stretches[:60]]
            panel.title = "Green: credibly rising. Red: credibly falling."
            panels.append(_slope_panel(answer, scale))
        case questions.Threshold(limit=limit):
            panel.shapes.append(base.rule(y=limit, colour=RED))
            if answer.crossing:
                height = questions.Estimate(limit, limit, limit)
                panel.traces += _cross(scale, answer.crossing, height, "First crossing")
            panels.append(_chance_panel(answer, scale))
    return with_hover(base.figure(answer.sentence, *panels, height=380))


def _slope_panel(answer: questions.Slope, scale: Scale) -> Panel:
    x, band = (
        _places(scale, answer.band["x"]),
        answer.band[["lower", "upper", "slope"]].to_numpy().T,
    )
    middle = base.hovering(base.line(x, band[2], "Slope", base.PINK), "%{x}: %{y:.3~g}")
    traces = [*base.band(x, band[0], band[1], "", base.PINK), middle]
    return Panel(
        traces,
        base.column_axis(scale),
        base.axis(base.shortened(answer.unit)),
        shapes=[base.rule(y=0)],
    )


def _chance_panel(answer: questions.Threshold, scale: Scale) -> Panel:
    above = answer.above.iloc[:: 1 + len(answer.above) // 3000]
    traces = [
        base.hovering(
            base.line(_places(scale, above["x"]), above[column].to_numpy(), name, colour),
            "%{y:.1%}",
        )
        for column, name, colour in (
            ("new_reading", "A new reading is above", ORANGE),
            ("curve", "The curve is above", GREEN),
        )
    ]
    return Panel(
        traces, base.column_axis(scale), base.axis("Chance", tickformat=".0%", range=[-0.03, 1.03])
    )
