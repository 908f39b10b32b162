"""Unknowns on the standard curve, each with the interval of its input."""

import numpy as np

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures import base
from gpcore.figures.base import RED, Figure
from gpcore.figures.scenes import Clouds, fit_panel

_MOST_SHOWN = 300


def calibration_figure(fit: Fit, answer: questions.Calibration, clouds: Clouds | None) -> Figure:
    scale, at, code = fit.encoding.inputs[fit.dataset.x.index(answer.along)], dict(answer.at), None
    if (subject := fit.encoding.subject) and subject.name in at:
        code = int(fit.encoding.encode({answer.along: [scale.low], **at})[0, -1])
        del at[subject.name]
    panel = fit_panel(fit, answer.along, at, answer.level, (), clouds, True, code)
    readings = answer.table["mean_reading"].to_numpy() / fit.dataset.typical_size
    found = [
        (each.value, each.lower, each.upper, reading)
        for solutions, reading in zip(answer.solutions[:_MOST_SHOWN], readings, strict=False)
        for each in solutions
    ]
    *places, heights = np.reshape(found, (-1, 4)).T
    x, lower, upper = np.clip(places, scale.low, scale.high)
    bars = {"array": upper - x, "arrayminus": x - lower, "color": RED, "thickness": 2.5, "width": 4}
    dots = base.markers(x, heights, "Unknowns", RED, size=9) | {"error_x": bars}
    panel.traces.append(base.hovering(dots, "%{y:.4~g} reads back to %{x:.4~g}"))
    return base.figure(answer.sentence, panel, height=360)
