"""What do functions from this kernel look like, by length scale?"""

from dataclasses import replace
from functools import cache

import streamlit as st

from gpcore.analysis import editing, prior
from gpcore.analysis.curve import path_along
from gpcore.arrays import Array
from gpcore.figures.base import Figure
from gpcore.figures.prior import draws_figure, kernel_figure, matrix_figure
from gpcore.kernels import Role
from gpcore.model.gp import GP
from gpcore.ui import controls, state, widgets
from gpcore.ui.component import chart
from gpcore.ui.fit_view import held_point
from gpcore.ui.live import Live, sliders

workspace = state.workspace()
fit = workspace.fit

widgets.heading(
    "Prior",
    "Functions that the model finds plausible before it sees any target. "
    "The panels share their random numbers, so only the length scale tells them apart.",
)
canvas, scales_row, rest_row = st.container(), st.container(), st.container()
with rest_row, st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    with st.container(width=190):
        controls.kernel_picker()
    rest = st.container()
    position = controls.along_picker("prior along")
    count = widgets.whole_number("Draws", "prior draws", 5, 1, 12, width=130)
    seed = int(widgets.stored_number("prior seed", 0))
    st.button(
        "New draws",
        on_click=widgets.remember,
        args=("prior seed", seed + 1),
        icon=":material/casino:",
    )

# The middle panel is the current model; the outer ones are this page's own.
main = editing.main_parameter(fit, position)
middle = controls.parameter_slider(main)
start = next(
    (each.value for each in workspace.home.model.parameters if each.name == main.name), 0.5
)
left, right = (
    replace(middle, name=name, value=widgets.stored_number(name, float(f"{factor * start:.3g}")))
    for name, factor in (("prior left", 0.4), ("prior right", 3.0))
)
panels = [left, replace(middle, label=f"{middle.label} (current)"), right]
others = [
    controls.parameter_slider(each)
    for each in editing.adjustable(fit)
    if each != main and each.role is not Role.NOISE and position in (each.inputs or [position])
]
path = path_along(fit, position, held_point(), fewest=140, most=400).thinned(400)


def panel_models(changes: dict[str, float]) -> list[GP]:
    model = fit.model.with_parameters({s.name: changes.get(s.name, s.value) for s in others})
    return [model.with_parameters({main.name: changes.get(s.name, s.value)}) for s in panels]


@cache
def draws(model: GP) -> Array:
    return model.sample(path.x, count, seed)


def picture(changes: dict[str, float]) -> Figure:
    reach = prior.prior_reach(fit.model.kernel, path)
    found = [draws(model) for model in panel_models(changes)]
    return draws_figure(path, prior.prior_scale(fit.encoding.target), found, titles, reach)


def move(name: str, value: float) -> None:
    (widgets.remember if name in (left.name, right.name) else controls.move_parameter)(name, value)


titles = [editing.value_text(fit, replace(main, value=each.value)) for each in panels]
form = fit.model.with_parameters({each.name: 1.0 for each in (middle, *others)})
live = Live(
    "prior", picture, (id(fit.encoding), form, count, seed, path.x[[0, -1]].tolist(), len(path.x))
)
with scales_row:
    sliders("scales", panels, move, live, beside=others)
with rest if len(others) < 3 else rest_row:
    sliders("others", others, move, live, beside=panels)
with canvas:
    chart("prior", picture({}), view=position)

curve, matrix = st.columns(2, gap="large")
with curve:
    st.subheader("The kernel", anchor=False)
    models = dict(zip(titles, panel_models({}), strict=True))
    found = {title: prior.covariance_along(model.kernel, path) for title, model in models.items()}
    chart("kernel", kernel_figure(found, f"Distance r in {path.scale.name} (SD)"))
    st.latex(f"k(x, z) = {fit.model.kernel.formula}")
with matrix:
    st.subheader("Its matrix on the first rows", anchor=False)
    place = st.container()
    x = fit.encoding.observations.x[
        : widgets.whole_number("Rows", "prior rows", 5, 2, 10, width=130)
    ]
    labels = [path.scale.text(number) for number in path.scale.restore(x[:, position])]
    with place:
        chart("matrix", matrix_figure(fit.model.kernel(x), labels, path.scale.name), view=len(x))
