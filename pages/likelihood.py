"""Which settings does the data support?"""

import numpy as np
import streamlit as st

from gpcore.analysis.fitted.parameters import adjustable, form_of, label_of
from gpcore.analysis.views.landscape import local_optima, with_unit_variance
from gpcore.errors import InputError
from gpcore.figures.likelihood import map_figure
from gpcore.kernels import Role
from gpcore.ui import state, widgets
from gpcore.ui.busy import was_stopped
from gpcore.ui.component import chart
from gpcore.ui.sections import likelihood_map
from gpcore.ui.sections.fit_beside import fit_beside, pointer_sweep, score_in_parts

workspace = state.workspace()
fit = workspace.fit

widgets.heading(
    "Marginal likelihood",
    "Brighter settings explain the data better. Move over the map to see each one's fit, "
    "and click to make it the current one.",
)
if len(adjustable(fit)) < 2:
    raise InputError(
        "A map needs two settings to vary, and this model has one. Choose a kernel such as RBF "
        "on the Posterior page."
    )
map_side, fit_side = st.columns([1.3, 1], gap="medium")
with map_side:
    canvas, remarks = st.container(), st.container()
    with st.container(horizontal=True):
        grid = widgets.segments("Grid", ["Fine", "7 × 5, with numbers"], "grid")
        variance_place = st.container(width="content")
if grid == "Fine":
    with st.expander("Axes and ranges"):
        axes, backdrop = likelihood_map.choose_axes(), fit
else:
    axes, backdrop = likelihood_map.textbook_axes(), fit.with_model(with_unit_variance(fit.model))
with variance_place:
    is_held = fit.is_iterative or likelihood_map.varies_variance(axes)
    mode = widgets.segments(
        "Signal variance", ["Held", "Best for each cell"], "variance", disabled=is_held
    )
    optimize_variance = mode != "Held" and not is_held

passes = likelihood_map.next_pass(backdrop, axes, optimize_variance)
surface = passes.surface
# An approximation makes new choices in each cell, which roughens the map.
optima = local_optima(
    surface.scores,
    10.0
    if fit.posterior.solution.method.accuracy == "approximate"
    else 0.1 + 0.2 * fit.is_iterative,
)
varied = [each for name in axes for each in fit.model.parameters if each.name == name]


def choose_cell(at: dict) -> None:
    model = likelihood_map.cell_model(surface, at["x"], at["y"])
    if workspace.fit.dataset is fit.dataset:
        workspace.edit("Cell of the map", lambda _: fit.with_model(model))


with fit_side:
    view = fit_beside(varied)

with canvas:
    weighted = np.array(
        [
            [*(model.value_of(name) for name in axes), weight]
            for weight, model in fit.plausible
            if form_of(model) == form_of(fit.model)
        ]
    )
    titles = [
        label_of(fit, each) + (" (SD)" if each.role in (Role.LENGTH, Role.PERIOD) else "")
        for each in varied
    ]
    current = [each.value for each in varied]
    figure = map_figure(surface, titles, current, optima, weighted, with_numbers=grid != "Fine")
    ranges = {name: (values[0], values[-1]) for name, values in axes.items()}
    steers = pointer_sweep(view, surface) if passes.is_finest else None
    chart("map", figure, view=ranges, steers=steers, click=choose_cell)

with remarks:
    widgets.caption(likelihood_map.remarks(passes, optima[0], optimize_variance))
if not passes.is_finest and not was_stopped():
    st.rerun()
with fit_side:  # Last, because on very many rows it takes far longer than the pictures.
    score_in_parts(varied)
