"""What does the data say, and how sure is it?"""

import streamlit as st

from gpcore.analysis.fitted.describe import reading_sentences
from gpcore.analysis.fitted.parameters import adjustable
from gpcore.analysis.views.curve import curve_table
from gpcore.analysis.views.groups import Grouping
from gpcore.figures.scenes import MOST_FACETS
from gpcore.tables import to_csv
from gpcore.ui import controls, state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import MOST_SLICES, FitView, held_controls, held_values
from gpcore.ui.live import sliders
from gpcore.ui.sections import changes, kind_of_reading
from gpcore.ui.sections.inducing import inducing_controls, inducing_traces
from gpcore.ui.sections.plane import map_of_two_inputs
from gpcore.ui.sections.why import why_this_prediction
from gpcore.ui.text import literal

workspace = state.workspace()
fit = workspace.fit
inputs, grouping = fit.dataset.x, Grouping.of(fit.encoding)
slices, facets = grouping.slices, grouping.facets()


def how_to_read() -> str:
    subject, shown = fit.dataset.roles.subject, [inputs[i] for i in grouping.positions]
    groups = " and ".join(map(literal, shown))
    if len(slices) > 1:
        text = "Each panel varies one input, and holds the others at the red marks. "
        text += "Click to move a mark." + f" Colours tell {groups} apart." * bool(shown)
    elif shown:
        text = f"A curve for each {groups}, and the band where it could be."
        held = [(n, v) for n, v in held_values().items() if n not in (inputs[slices[0]], *shown)]
        text += "".join(f" {literal(name)} is held at {literal(value)}." for name, value in held)
    else:
        text = "The line is the best guess at the curve, "
        text += "and the blue band is where the curve could be."
        text += " Drag a slider to see what the model assumes." * (subject is None)
    if subject is not None:
        text += f" That is the population's average, not one {literal(subject)}'s curve."
    return text


def page_of(label: str, names: list[str], size: int, setting: str) -> slice:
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


widgets.heading("Posterior", how_to_read())
picture, side = st.columns([2.9, 1], gap="medium")

with picture:
    canvas = st.container()
    with st.container(horizontal=True, gap="medium"):
        readings = widgets.switch("Band of new readings", "readings")
        draws = widgets.switch("Posterior draws", "draws")
        beyond = widgets.switch("Beyond the data", "beyond")
    slices = slices[page_of("Inputs", [inputs[i] for i in slices], MOST_SLICES, "slices")]
    facets = facets[page_of("Groups", [each.title for each in facets], MOST_FACETS, "facets")]
    view = FitView.of("posterior", slices, readings, 5 * draws, beyond, facets=facets)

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
    download("Curve as CSV", lambda: to_csv(curve_table(fit, view.paths)), "curve.csv")

sections = {"Why this prediction?": why_this_prediction, "Inducing points": inducing_controls}
sections = {kind_of_reading.TITLE: kind_of_reading.kind_of_reading} | sections
if fit.changes or workspace.recipe.changes is not None:
    sections = {changes.TITLE: changes.changes_picker} | sections
if len(grouping.slices) > 1:
    sections = {"Map over two inputs": map_of_two_inputs} | sections
if grouping.holds_inputs:
    sections = {"Held values": held_controls} | sections
widgets.sections(sections)

# Last, because on very many rows the score takes far longer than the picture.
side.metric(
    "Log marginal likelihood",
    f"{fit.posterior.log_marginal_likelihood:,.2f}",
    help="Higher is better. It is for the readings as the model sees them.",
)
