"""What a model is made of: its additive parts, and the inputs that matter."""

import numpy as np

from gpcore.analysis.fitted.describe import Part, parts, relevance
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import main_input
from gpcore.analysis.fitted.slices import anchor, finest_detail
from gpcore.analysis.views.curve import path_along, term_along
from gpcore.figures import base
from gpcore.figures.base import BLUE, Figure, Panel
from gpcore.figures.curves import curve_traces, with_hover
from gpcore.figures.logarithmic import Logs
from gpcore.figures.scenes import in_equal_ratios

_MOST_DETAILS = 100  # A part with more turns than this is shown over the last stretch of the data.


def parts_of(fit: Fit) -> Figure | None:
    """Each part with its band, along its own main input; None if only one varies."""
    if len(varying := parts(fit)) < 2:
        return None
    panels = [_part(fit, each) for each in varying]
    alt = "Each additive part of the model, with its band."
    return with_hover(base.figure(alt, *panels, height=250, columns=3 if len(panels) == 3 else 2))


def _part(fit: Fit, part: Part) -> Panel:
    kernel = part.component.kernel
    position = main_input(kernel)
    if position == len(fit.dataset.x):  # the subject's column, which is no input
        position = next(iter(part.component.inputs or fit.encoding.groups), 0)
    scale = fit.encoding.inputs[position]
    low, high = scale.standardise(np.array([scale.low, scale.high]))
    start = max(low, high - _MOST_DETAILS * finest_detail(kernel, position))
    start = low if len(fit.dataset.x) > 1 and scale.kind != "date" else start
    window = float(scale.restore(np.array(start))), scale.high
    path = path_along(fit, position, anchor(fit.encoding), window=window, most=800)
    logs = Logs.of(fit.encoding, scale)
    curve = term_along(fit, in_equal_ratios(path, position, logs), *part.terms)
    return Panel(
        curve_traces(curve),
        base.column_axis(scale, base.padded(path.ends, share=0.01)),
        base.axis(base.shortened(fit.encoding.latent.name, 26)),
        base.shortened(part.title, 40) + " (last stretch)" * bool(start > low),
        logs=logs,
    )


def relevance_figure(fit: Fit) -> Figure | None:
    """None if there is only one input."""
    if len(fit.dataset.x) == 1:
        return None
    shares = relevance(fit).sort_values(ascending=False)
    rows = list(range(len(shares)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.to_numpy(),
        "y": rows,
        "marker": {"color": BLUE},
    }
    labels = [base.shortened(name, 28) for name in shares.index]
    panel = Panel(
        [base.hovering(bars, "%{x:.1%}")],
        base.axis("Share of the curve's variation", tickformat=".0%"),
        base.axis(tickvals=rows, ticktext=labels, autorange="reversed", showgrid=False),
    )
    return base.figure("How much each input matters.", panel, height=80 + 26 * len(rows))
