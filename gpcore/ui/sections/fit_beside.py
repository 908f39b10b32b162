"""Marginal likelihood page: the fit beside the map, and its score in parts."""

import streamlit as st

from gpcore.analysis.fitted.parameters import input_of, value_text
from gpcore.analysis.views.curve import Curve, Path
from gpcore.analysis.views.groups import Grouping
from gpcore.figures.base import Figure, Trace
from gpcore.figures.curves import comparison_traces
from gpcore.kernels import Parameter
from gpcore.model.surface import Surface
from gpcore.ui import state, widgets
from gpcore.ui.fit_view import FitView
from gpcore.ui.live import Live, plane
from gpcore.ui.sections.likelihood_map import cell_model


def fit_beside(varied: list[Parameter]) -> FitView:
    """Drawn along the input that the map's first parameter measures."""
    fit = state.workspace().fit
    scale, slices = input_of(fit, varied[0]), Grouping.of(fit.encoding).slices
    own = [at for at in slices if fit.encoding.inputs[at] == scale]
    view = FitView.of("beside", own or slices[:1])
    view.show(view.figure(fit, _leading_model_alone))
    return view


def score_in_parts(varied: list[Parameter]) -> None:
    fit = state.workspace().fit
    score = fit.posterior.score
    total = "The log marginal likelihood" + (": the sum of the other three." if score else ".")
    parts = [("Score", fit.posterior.log_marginal_likelihood, total)]
    if score:
        parts += [
            ("Data fit", score.data_fit, "−½ yᵀC⁻¹y rewards a curve near the points."),
            ("Complexity", score.complexity, "−½ log det C rewards a model that commits itself."),
            ("Constant", score.constant, "−(n/2) log 2π"),
        ]
    with st.container(horizontal=True):
        for label, value, meaning in parts:
            st.metric(label, f"{value:,.{2 if abs(value) < 1e4 else 0}f}", help=meaning)
    setting = ", ".join(value_text(fit, each) for each in varied)
    widgets.caption(f"Current: {setting}. {fit.method}.")


def _leading_model_alone(path: Path) -> list[Trace]:
    workspace = state.workspace()
    if (fit := workspace.fit).model_count == 1:
        return []
    alone = workspace.memo("best alone", fit, lambda: fit.with_model(fit.model))
    return comparison_traces(Curve.of(alone, path), "Leading model alone")


def pointer_sweep(view: FitView, surface: Surface) -> dict[str, str]:
    """Lets the fit in `view` follow the pointer over the map."""
    fit = state.workspace().fit
    ranges = {a.names[0]: (a.values[0], a.values[-1]) for a in (surface.first, surface.second)}

    def draw(values: dict[str, float]) -> Figure:
        model = cell_model(surface, *values.values()).with_parameters(values)
        return view.figure(fit.with_model(model), _leading_model_alone)

    context = view.live(fit).context, surface.model, surface.scales.sum(), fit.model_count
    return plane(Live(view.key, draw, context), ranges)
