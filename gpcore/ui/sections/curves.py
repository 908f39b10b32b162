"""Posterior page: the fit along each input, with the controls of that chart."""

import numpy as np
import streamlit as st

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.adjusted import is_adjustable
from gpcore.analysis.views.curve import curve_table
from gpcore.analysis.views.groups import Grouping
from gpcore.figures.logarithmic import Logs
from gpcore.figures.scenes import MOST_FACETS
from gpcore.tables import to_csv
from gpcore.ui import widgets
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import MOST_SLICES, FitView, held_values
from gpcore.ui.live import Live
from gpcore.ui.sections.inducing import inducing_traces

_WIDE_RANGE = 10  # the ratio of greatest to least from which a log axis is offered


def curves_view(fit: Fit, is_lesson: bool = False) -> Live:
    """A lesson has no findings above it, and its heading says how to read it."""
    grouping, canvas = Grouping.of(fit.encoding), st.container()
    slices, facets = grouping.slices, grouping.facets()
    with st.container(horizontal=True, vertical_alignment="center", key="view-options"):
        readings = widgets.switch("Band of new readings", "readings")
        draws = widgets.switch("Posterior draws", "draws")
        beyond = widgets.switch("Beyond the data", "beyond")
        log_x, log_y = _log_switches(fit, slices)
        file = st.container(width="content")
    slices = slices[_page_of("Inputs", [fit.dataset.x[i] for i in slices], MOST_SLICES, "slices")]
    facets = facets[_page_of("Groups", [each.title for each in facets], MOST_FACETS, "facets")]
    height = 440 if is_lesson else 420
    view = FitView.of(
        "posterior", slices, readings, 5 * draws, beyond, height, facets, log_x, log_y
    )
    with canvas:
        view.show(view.figure(fit, inducing_traces))
    with file:
        download("Curve as CSV", lambda: to_csv(curve_table(fit, view.paths)), "curve.csv")
    if not is_lesson:
        widgets.caption(_how_to_read(fit, grouping))
    return view.live(fit, inducing_traces)


def _log_switches(fit: Fit, slices: list[int]) -> tuple[bool | None, bool]:
    """For x, None leaves each input on the scale on which the model sees it."""
    encoding, log_x = fit.encoding, None
    scales = [encoding.inputs[i] for i in slices]
    if any(Logs.of(encoding, each).x for each in scales):
        log_x = None if widgets.switch("Log x", "log x as modelled", True) else False
    elif any(map(_is_crowded_near_zero, scales)):
        log_x = widgets.switch("Log x", "log x")
    target = encoding.target
    is_offered = 0 < (_WIDE_RANGE if target.warp.is_linear else 1) * target.low < target.high
    return log_x, is_offered and widgets.switch("Log y", "log y")


def _is_crowded_near_zero(scale: Scale) -> bool:
    is_wide = scale.kind == "number" and 0 <= _WIDE_RANGE * scale.low < scale.high
    return is_wide and bool(scale.restore(np.zeros(1))[0] < 0.4 * scale.high)


def _page_of(label: str, names: list[str], size: int, setting: str) -> slice:
    """Of more panels than fit on the chart, those that the user picks."""
    first = 0
    if len(names) > size:
        first = widgets.choice(
            label,
            range(0, len(names), size),
            setting,
            format_func=lambda at: f"{names[at]} to {names[at : at + size][-1]}",
        )
    return slice(first, first + size)


def _how_to_read(fit: Fit, grouping: Grouping) -> str:
    inputs, slices = fit.dataset.x, grouping.slices
    shown = [inputs[i] for i in grouping.positions]
    groups = " and ".join(map(str, shown))
    if len(slices) > 1:
        text = "Each panel varies one input, and holds the others at the red marks. "
        text += "Click to move a mark." + f" Colours tell {groups} apart." * bool(shown)
    elif shown:
        text = f"A curve for each {groups}, and the band where it could be."
        held = [(n, v) for n, v in held_values().items() if n not in (inputs[slices[0]], *shown)]
        text += "".join(f" {name} is held at {value}." for name, value in held)
    elif fit.encoding.numeric:
        text = "The line is the best guess at the curve, and the blue band is where it could be."
    else:
        text = "Each point is the best guess at an average, and its bar is where that could be."
    if is_adjustable(fit, [slices[0], *grouping.positions]):
        text += " The dots are partial residuals: readings moved to those held values."
    return text
