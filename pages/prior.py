"""What do functions from this kernel look like, by length scale?"""

import streamlit as st

from gpcore.analysis.views.prior import covariance_along, formula_of
from gpcore.figures.prior import kernel_figure, matrix_figure
from gpcore.ui import controls, state, widgets
from gpcore.ui.component import chart
from gpcore.ui.live import sliders
from gpcore.ui.sections.prior_panels import PriorPanels

fit = state.workspace().fit

widgets.heading(
    "Prior",
    "Functions that the model finds plausible before it sees any target. "
    "The panels share their random numbers, so only one setting tells them apart."
    + " They are curves of the population, without what each subject adds."
    * bool(fit.encoding.subject),
)
canvas, scales_row, rest_row = st.container(), st.container(), st.container()
with rest_row, st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    with st.container(width=190):
        controls.kernel_picker()
    rest = st.container(key="prior-others")
    position = controls.along_picker("prior along")
    count = widgets.whole_number("Draws", "prior draws", 5, 1, 12, width=130)
    seed = int(widgets.stored_number("prior seed", 0))
    widgets.action("New draws", widgets.remember, "prior seed", seed + 1, icon=":material/casino:")

panels = PriorPanels(position, count, seed)
with scales_row:
    sliders("scales", panels.scales, panels.move, panels.live, beside=panels.others)
with rest if len(panels.others) < 3 else rest_row:
    sliders("others", panels.others, panels.move, panels.live, beside=panels.scales)
with canvas:
    chart("prior", panels.figure({}), view=position)

scale = panels.path.scale
curve, matrix = st.columns(2, gap="large")
with curve:
    st.subheader("The kernel", anchor=False)
    covariances = [covariance_along(model.kernel, panels.path) for model in panels.models({})]
    chart("kernel", kernel_figure(panels.titles, covariances, f"Distance r in {scale.name} (SD)"))
    st.latex(formula_of(fit.model.kernel))
    if fit.is_series:
        widgets.caption(
            "A kernel that wanders depends on where two points are, not only on their distance. "
            f"This curve is measured from {scale.text(scale.low)}, and x is 0 amid the data."
        )
with matrix:
    st.subheader("Its matrix on the first rows", anchor=False)
    place = st.container()
    rows = widgets.whole_number("Rows", "prior rows", 5, 2, 10, width=130)
    x = fit.encoding.x[:rows]
    labels = [scale.text(number) for number in scale.restore(x[:, position])]
    with place:
        chart("matrix", matrix_figure(fit.model.kernel(x), labels, scale.name), view=rows)
