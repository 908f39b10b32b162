"""What does the data say, and how sure is it?"""

import streamlit as st

from gpcore.analysis.fitted.describe import reading_sentences
from gpcore.analysis.fitted.parameters import adjustable
from gpcore.analysis.views.curve import curve_table
from gpcore.tables import to_csv
from gpcore.ui import controls, state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import MOST_SLICES, FitView, held_controls
from gpcore.ui.live import sliders
from gpcore.ui.sections import kind_of_reading
from gpcore.ui.sections.inducing import inducing_controls, inducing_traces
from gpcore.ui.sections.plane import map_of_two_inputs
from gpcore.ui.sections.why import why_this_prediction

workspace = state.workspace()
fit = workspace.fit
inputs = fit.dataset.x

widgets.heading(
    "Posterior",
    "Each panel varies one input, and holds the others at the red marks. Click to move a mark."
    if len(inputs) > 1
    else "The line is the best guess at the curve, and the blue band is where the curve could be. "
    "Drag a slider to see what the model assumes.",
)
picture, side = st.columns([2.9, 1], gap="medium")

with picture:
    canvas = st.container()
    with st.container(horizontal=True, gap="medium"):
        readings = widgets.switch("Band of new readings", "readings")
        draws = widgets.switch("Posterior draws", "draws")
        beyond = widgets.switch("Beyond the data", "beyond")
    first = 0
    if len(inputs) > MOST_SLICES:
        first = widgets.choice(
            "Inputs from",
            range(0, len(inputs), MOST_SLICES),
            "slices",
            format_func=inputs.__getitem__,
        )
    view = FitView.of(
        "posterior", range(len(inputs))[first : first + MOST_SLICES], readings, 5 * draws, beyond
    )

with canvas:
    view.show(view.figure(fit, inducing_traces))

with side:
    controls.kernel_picker()
    specs = [controls.parameter_slider(each) for each in adjustable(fit)]
    is_long = len(specs) > 5
    with st.container(height=335 if is_long else "content", border=is_long):
        sliders("model", specs, controls.move_parameter, view.live(fit, inducing_traces))
    with st.container(horizontal=True):
        controls.fit_button(
            "Fit",
            width="stretch",
            help="Find the settings of this kernel that the data support best.",
        )
        widgets.action("Reset", workspace.reset, width="stretch")

with picture, st.container(horizontal=True, vertical_alignment="center"):
    averaged = f" Averaged over {fit.model_count} plausible models." * (fit.model_count > 1)
    widgets.caption(" ".join([*reading_sentences(fit), *fit.notes, f"{fit.method}.{averaged}"]))
    paths = list(view.paths.values())
    download("Curve as CSV", lambda: to_csv(curve_table(fit, paths)), "curve.csv")

sections = {"Why this prediction?": why_this_prediction, "Inducing points": inducing_controls}
sections = {kind_of_reading.TITLE: kind_of_reading.kind_of_reading} | sections
if len(inputs) > 1:
    sections = {"Held values": held_controls, "Map over two inputs": map_of_two_inputs} | sections
widgets.sections(sections)

# Last, because on very many rows the score takes far longer than the picture.
side.metric(
    "Log marginal likelihood",
    f"{fit.posterior.log_marginal_likelihood:,.2f}",
    help="Higher is better. It is for the readings as the model sees them.",
)
