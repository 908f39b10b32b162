"""Conditioning page: draw points, and watch the prior become the posterior."""

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.roles import Roles
from gpcore.analysis.data.source import Source
from gpcore.analysis.fitted.editing import as_drawn
from gpcore.analysis.fitted.parameters import own_label
from gpcore.analysis.storage.saving import Analysis
from gpcore.analysis.views.lessons import sketch_belief
from gpcore.errors import InputError
from gpcore.figures.base import Figure
from gpcore.figures.conditioning import SKETCH_X, sketch_figure
from gpcore.kernels import Role, kernel_menu
from gpcore.kernels.wandering import with_level
from gpcore.likelihoods import NOISE
from gpcore.model.gp import GP
from gpcore.tables import to_csv
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.live import Live, Slider, sliders
from gpcore.ui.paths import SITE

_POINTS = "learn.points"
_MOST_POINTS = 200
_PRESETS: dict[str, dict[str, list[float]]] = {
    "A few": {"x": [-3.0, -1.5, 0.0, 2.5], "y": [-0.8, 1.0, 0.4, -1.2]},
    "A gap": {"x": [-4.2, -3.5, -2.8, 2.8, 3.5, 4.2], "y": [0.2, 1.0, 1.3, -1.1, -0.4, 0.5]},
    "None": {"x": [], "y": []},
}
_RANGES = {Role.NOISE: (0.001, 2.0), Role.VARIANCE: (0.05, 4.0)}


def _stored_points() -> dict[str, list[float]]:
    try:
        stored = state.workspace().view[_POINTS]
        x, y = np.nan_to_num(np.array([stored["x"], stored["y"]], float))[:, :_MOST_POINTS].clip(
            -5, 5
        )
    except KeyError, TypeError, ValueError, IndexError:
        return _PRESETS["A few"]
    return {"x": x.tolist(), "y": y.tolist()}


def _use_as_data(points: dict[str, list[float]], model: GP) -> None:
    """With the pad's own model: a search would find little in so few points."""
    source = Source.read("sketch.csv", to_csv(pd.DataFrame(points)), {})
    recipe = Recipe(Roles(("x",), "y"), keeps_strays=True)
    fit = as_drawn(recipe.dataset(source.table.frame), model)
    state.library().add(Analysis(source, recipe, fit))


def sketch_pad() -> None:
    points, menu = _stored_points(), kernel_menu()
    picture, side = st.columns([3.2, 1], gap="medium")
    with side:
        kernel = menu[widgets.choice("Kernel", list(menu), "learn.kernel")]
        place = st.container()
        is_exact = widgets.switch("Noise-free", "learn.noise-free")
    model = GP(kernel, 0.0 if is_exact else 0.05)
    specs = [
        Slider(
            name,
            own_label(kernel, each),
            widgets.stored_number(name, 3.0 if each.role is Role.PERIOD else each.value),
            *_RANGES.get(each.role, (0.1, 10.0)),
        )
        for each in model.parameters
        for name in [f"learn.sketch {each.name}"]
        if not (is_exact and each.name == NOISE)
    ]

    def model_at(changes: dict[str, float]) -> GP:
        moved = model.with_parameters(
            {s.name.split()[-1]: changes.get(s.name, s.value) for s in specs}
        )
        return moved.with_kernel(with_level(moved.kernel))

    def draw(changes: dict[str, float]) -> Figure:
        return sketch_figure(points, *sketch_belief(model_at(changes), points, SKETCH_X))

    with place:
        sliders("sketch", specs, widgets.remember, Live("sketch", draw, (model, points)))
    with picture:
        canvas, buttons = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        st.markdown("Start from", width="content")
        for name, preset in _PRESETS.items():
            widgets.action(name, widgets.remember, _POINTS, preset)
        if st.button("Use as the current data", disabled=len(points["x"]) < 2):
            state.later(_use_as_data, points, model_at({}))
            st.switch_page(SITE / "pages" / "posterior.py")
    with canvas:
        try:
            figure, problem = draw({}), ""
        except InputError as error:  # The pad must stay, so that the points can be moved apart.
            figure = sketch_figure(points, *sketch_belief(model, _PRESETS["None"], SKETCH_X))
            problem = str(error)
        chart("sketch", figure, sketch=lambda new: widgets.remember(_POINTS, new))
        if problem:
            st.error(problem)
    widgets.lesson(
        "Click to add a point, drag one to move it, and click one to remove it. Each point rules "
        "out the functions that miss it, so the band pinches there and opens again between.",
        "Drag a point straight up and down. The mean follows, but the dotted green line stays: "
        "how sure the model is depends on where you looked, not on what you saw.",
        r"The mean is $k_*^\top (K + \tau^2 I)^{-1} y$. The variance is "
        r"$k(x, x) - k_*^\top (K + \tau^2 I)^{-1} k_*$, in which $y$ does not appear.",
    )
