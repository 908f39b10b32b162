"""A fit drawn over its data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.curve import Curve
from gpcore.arrays import Array
from gpcore.figures import base, categories
from gpcore.figures.base import BLUE, ORANGE, PINK, Figure, Panel, Trace, positions


def curve_traces(curve: Curve, width: str = "±2 SD") -> list[Trace]:
    """The bands, and last the mean."""
    of_curve, of_reading = f"Curve, {width}", f"New reading, {width}"
    if curve.path.scale.kind == "text":
        bars = [categories.intervals(curve.band, of_curve, BLUE, 4, 0)]
        if curve.reading_band:
            bars.insert(0, categories.intervals(curve.reading_band, of_reading, ORANGE, 2, 0))
        return [*bars, categories.means(curve, "Mean", BLUE, 0)]
    x = positions(curve.path.scale, curve.path.numbers)
    bands, limits = base.band(x, *curve.band, of_curve), list(curve.band)
    hover = "%{x}<br>mean %{y:.5~g}<br>curve %{customdata[0]:.5~g} to %{customdata[1]:.5~g}"
    if curve.reading_band:
        # A strip on each side: under the curve's band, the two colours would mix into a third.
        (lower, upper), (lowest, highest) = curve.band, curve.reading_band
        bands += base.band(x, np.minimum(lowest, lower), lower, "", ORANGE, 0.27)
        bands += base.band(x, upper, np.maximum(highest, upper), of_reading, ORANGE, 0.27)
        hover += "<br>new reading %{customdata[2]:.5~g} to %{customdata[3]:.5~g}"
        limits += curve.reading_band
    return [*bands, base.hovering(base.line(x, curve.mean, "Mean"), hover, *limits)]


def draw_traces(
    scale: Scale, numbers: Array, draws: Array, colour: str | None = None
) -> list[Trace]:
    """A group's draws have its `colour`, and need no entry in the legend."""
    name, colour = ("", base.faint(colour, 0.7)) if colour else ("Draws", PINK)
    if scale.kind == "text":
        x, look = np.tile(numbers.round(), len(draws)), {"color": colour, "width": 1.1}
        return [base.markers(x, draws.ravel(), name, colour, symbol="line-ew", size=16, line=look)]
    return [base.lines(positions(scale, numbers), draws, name, colour, width=1.1)]


def heights(curves: Sequence[Curve], target: Scale) -> list[float]:
    """The data and the mean, and the band as far as it leaves them readable."""
    core = base.padded(target.low, target.high, *(each.mean for each in curves), share=0)
    bands = [limit for each in curves for limit in each.reading_band or each.band]
    low, high = base.padded(core, share=0.7)
    ends = np.array(base.padded(core, np.clip(base.padded(*bands, share=0), low, high), share=0))
    # In whole steps out from the data, so that the axis mostly stays still as a slider moves.
    data, outwards = np.array([target.low, target.high]), np.array([-1, 1])
    step = 0.08 * (target.high - target.low)
    return list(data + outwards * step * np.ceil(outwards * (ends - data) / step + 0.25))


def fit_figure(panel: Panel, target: Scale, height: int) -> Figure:
    alt = f"The data, the fitted mean of {target.name} and its band."
    return with_hover(base.figure(alt, panel, height=height))


def slices_figure(panels: list[Panel], target: Scale, held: Sequence[Any], height: int) -> Figure:
    """One panel an input, on a common y range, each marked at the place where its input is held."""
    # A slice can leave the data far behind; it must not flatten the other panels.
    low, high = base.padded(target.low, target.high, share=0.6)
    ends = list(np.clip(base.padded(*(each.y["range"] for each in panels), share=0), low, high))
    columns = 2 if len(panels) in (2, 4) else 3 if len(panels) < 7 else 4
    for number, (panel, place) in enumerate(zip(panels, held, strict=True)):
        panel.shapes.append(base.rule(place, colour=base.RED) | {"layer": "below"})
        title = "" if number % columns else base.shortened(target.label, 30)
        panel.y |= base.axis(title, range=ends)
    alt = f"The fitted {target.name} along each input, with the other inputs held."
    height = max(height // -(-len(panels) // columns), 170)
    return with_hover(base.figure(alt, *panels, height=height, columns=columns, gap=0.18))


def with_hover(figure: Figure) -> Figure:
    """Hover anywhere above or below the curve."""
    # In the "x" mode plotly labels the axis too, and near a zero dose it would give a false number.
    has_zero = any("hovertext" in trace for trace in figure["data"])
    mode = {"hovermode": "closest", "hoverdistance": 200} if has_zero else {"hovermode": "x"}
    return figure | {"layout": figure["layout"] | mode}


def comparison_traces(curve: Curve, name: str, colour: str = base.GREEN) -> list[Trace]:
    """Another fit's band, in outline."""
    if curve.path.scale.kind == "text":
        return [categories.intervals(curve.band, name, colour, 2, 0.1)]
    x = positions(curve.path.scale, curve.path.numbers)
    return [base.lines(x, np.array(curve.band), name, colour, width=1.6, dash="dash")]


def tick_marks(scale: Scale, numbers: Array, height: float, name: str) -> Trace:
    x = positions(scale, numbers)
    return base.markers(x, np.full(len(x), height), name, base.RED, symbol="triangle-up", size=9)
