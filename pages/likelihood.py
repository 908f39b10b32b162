"""Which settings does the data support?"""

import numpy as np
import streamlit as st

from gpcore.analysis import editing
from gpcore.analysis.curve import Curve, Path
from gpcore.analysis.landscape import local_optima
from gpcore.figures.base import Trace
from gpcore.figures.curves import comparison_traces
from gpcore.figures.likelihood import map_figure
from gpcore.kernels import Role
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.fit_view import FitView
from gpcore.ui.sections import likelihood_map

workspace = state.workspace()
fit = workspace.fit
parameters = {each.name: each for each in fit.model.parameters}

widgets.heading(
    "Marginal likelihood",
    "Brighter settings explain the data better. Move over the map to see each one's fit, "
    "and click to make it the current one.",
)
map_side, fit_side = st.columns([1.3, 1], gap="medium")
with map_side:
    canvas, remarks = st.container(), st.container()
    with st.container(horizontal=True):
        grid = widgets.segments("Grid", ["Fine", "7 × 5, with numbers"], "grid")
        variance_place = st.container(width="content")
if grid == "Fine":
    with st.expander("Axes and ranges"):
        axes = likelihood_map.choose_axes()
else:
    axes = likelihood_map.textbook_axes()
with variance_place:
    on_axis = likelihood_map.varies_variance(axes)
    mode = widgets.segments(
        "Signal variance", ["Held", "Best for each cell"], "variance", disabled=on_axis
    )
    optimize_variance = mode != "Held" and not on_axis

passes = likelihood_map.next_pass(axes, optimize_variance)
surface = passes.surface
optima = local_optima(surface.scores)


def choose_cell(at: dict) -> None:
    workspace.use(fit.with_model(likelihood_map.cell_model(surface, at["x"], at["y"])))


def best_setting_alone(path: Path) -> list[Trace]:
    if not fit.plausible:
        return []
    alone = workspace.memo("best alone", fit, lambda: fit.with_model(fit.model))
    return comparison_traces(Curve.of(alone, path), "Best setting alone")


with fit_side:
    main = editing.input_of(fit, parameters[next(iter(axes))]) or fit.encoding.inputs[0]
    view = FitView.of("beside", [fit.dataset.x.index(main.name)])
    view.show(view.figure(fit, best_setting_alone))
    score = fit.posterior.score
    with st.container(horizontal=True, key="score"):
        st.metric(
            "Score",
            f"{score.total:,.2f}",
            help="The log marginal likelihood: the sum of the other three.",
        )
        st.metric(
            "Data fit", f"{score.data_fit:,.2f}", help="−½ yᵀC⁻¹y rewards a curve near the points."
        )
        st.metric(
            "Complexity",
            f"{score.complexity:,.2f}",
            help="−½ log det C rewards a model that commits itself.",
        )
        st.metric("Constant", f"{score.constant:,.2f}", help="−(n/2) log 2π")
    setting = ", ".join(editing.value_text(fit, parameters[name]) for name in axes)
    widgets.caption(f"Current: {setting}. {fit.method}.")

with canvas:
    weighted = np.array(
        [[*(model.value_of(name) for name in axes), weight] for weight, model in fit.plausible]
    )
    titles = [
        editing.label_of(fit, each) + (" (SD)" if each.role in (Role.LENGTH, Role.PERIOD) else "")
        for each in map(parameters.__getitem__, axes)
    ]
    current = [parameters[name].value for name in axes]
    figure = map_figure(surface, titles, current, optima, weighted, with_numbers=grid != "Fine")
    ranges = {name: (values[0], values[-1]) for name, values in axes.items()}
    steers = (
        likelihood_map.pointer_sweep(view, surface, best_setting_alone)
        if passes.is_finest
        else None
    )
    chart("map", figure, view=ranges, steers=steers, click=choose_cell)

with remarks:
    widgets.caption(likelihood_map.remarks(passes, optima[0], optimize_variance))
if not passes.is_finest and not st.session_state["was stopped"]:
    st.rerun()
