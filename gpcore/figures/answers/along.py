"""Peaks, averages, slopes and crossings, drawn on the fit."""

import numpy as np

from gpcore.analysis.answers import questions
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures import base
from gpcore.figures.base import GREEN, ORANGE, PINK, RED, Figure, Panel, Trace, places
from gpcore.figures.curves import with_hover
from gpcore.figures.scenes import Clouds, fit_panel


def _backdrop(fit: Fit, answer: questions.LineAnswer, clouds: Clouds | None) -> tuple[Panel, Scale]:
    panel = fit_panel(fit, answer.along, answer.at, answer.level, answer.between, clouds)
    return panel, fit.encoding.inputs[fit.dataset.x.index(answer.along)]


def _figure(answer: questions.Answer, *panels: Panel) -> Figure:
    return with_hover(base.figure(answer.sentence, *panels, height=380))


def _cross(scale: Scale, x: questions.Estimate, y: questions.Estimate, name: str) -> list[Trace]:
    place, left, right = places(scale, [x.value, x.lower, x.upper])
    return [
        base.line([left, right], [y.value, y.value], colour=RED, width=3),
        base.line([place, place], [y.lower, y.upper], colour=RED, width=3),
        base.markers([place], [y.value], name, RED, size=11),
    ]


def plain_figure(fit: Fit, answer: questions.LineAnswer, clouds: Clouds | None) -> Figure:
    """For an answer that has no chart of its own."""
    return _figure(answer, _backdrop(fit, answer, clouds)[0])


def peak_figure(fit: Fit, answer: questions.Peak, clouds: Clouds | None) -> Figure:
    panel, scale = _backdrop(fit, answer, clouds)
    panel.traces += _cross(scale, answer.location, answer.height, "Answer")
    return _figure(answer, panel)


def overall_peak_figure(
    fit: Fit, answer: questions.OverallPeak, along: str, clouds: Clouds | None
) -> Figure:
    panel = fit_panel(fit, along, answer.point, answer.level, (), clouds)
    if along in answer.locations:
        scale = fit.encoding.inputs[fit.dataset.x.index(along)]
        panel.traces += _cross(scale, answer.locations[along], answer.height, "Answer")
    return _figure(answer, panel)


def average_figure(fit: Fit, answer: questions.Average, clouds: Clouds | None) -> Figure:
    panel, scale = _backdrop(fit, answer, clouds)
    ends, mean = places(scale, answer.between), answer.average
    panel.traces += base.band(ends, np.full(2, mean.lower), np.full(2, mean.upper), "", RED)
    panel.traces.append(base.line(ends, np.full(2, mean.value), "Average", RED))
    return _figure(answer, panel)


def slope_figure(fit: Fit, answer: questions.Slope, clouds: Clouds | None) -> Figure:
    panel, scale = _backdrop(fit, answer, clouds)
    for stretches, colour in (answer.rising, GREEN), (answer.falling, RED):
        panel.shapes += [base.stretch(places(scale, each), colour) for each in stretches[:60]]
    panel.title = "Green: credibly rising. Red: credibly falling."
    x = places(scale, answer.band["x"])
    lower, upper, slope = answer.band[["lower", "upper", "slope"]].to_numpy().T
    middle = base.hovering(base.line(x, slope, "Slope", PINK), "%{x}: %{y:.3~g}")
    slopes = Panel(
        [*base.band(x, lower, upper, "", PINK), middle],
        base.column_axis(scale),
        base.axis(base.shortened(answer.unit), **base.in_percent(fit.encoding.quantity)),
        shapes=[base.rule(y=0)],
    )
    return _figure(answer, panel, slopes)


def threshold_figure(fit: Fit, answer: questions.Threshold, clouds: Clouds | None) -> Figure:
    panel, scale = _backdrop(fit, answer, clouds)
    panel.shapes.append(base.rule(y=answer.limit, colour=RED))
    if answer.crossing:
        height = questions.Estimate(*[answer.limit] * 3)
        panel.traces += _cross(scale, answer.crossing, height, "First crossing")
    above = answer.above.iloc[:: 1 + len(answer.above) // 3000]
    traces = [
        base.hovering(
            base.line(places(scale, above["x"]), above[column].to_numpy(), name, colour), "%{y:.1%}"
        )
        for column, name, colour in (
            ("new_reading", "A new reading is above", ORANGE),
            ("curve", "The curve is above", GREEN),
        )
    ]
    chance = base.axis("Chance", tickformat=".0%", range=[-0.03, 1.03])
    return _figure(answer, panel, Panel(traces, base.column_axis(scale), chance))
