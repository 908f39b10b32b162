"""What does the data say, and how sure is it?"""

from collections.abc import Callable

import streamlit as st

from gpcore.analysis.fitted.describe import reading_sentences
from gpcore.analysis.fitted.parameters import FIRST_SLIDERS, worth_a_slider
from gpcore.analysis.views.groups import Grouping
from gpcore.ui import controls, state, widgets
from gpcore.ui.examples import is_textbook
from gpcore.ui.fit_view import held_controls
from gpcore.ui.live import sliders
from gpcore.ui.sections import changes
from gpcore.ui.sections.curves import curves_view
from gpcore.ui.sections.findings import Findings
from gpcore.ui.sections.inducing import how_it_was_computed
from gpcore.ui.sections.kept import report_download
from gpcore.ui.sections.plane import map_of_two_inputs, map_view
from gpcore.ui.sections.why import why_this_prediction
from gpcore.ui.sidebar import upload_without_sidebar

workspace = state.workspace()
fit, grouping = workspace.fit, Grouping.of(workspace.fit.encoding)
is_lesson, is_map = is_textbook(workspace.key, workspace.recipe), bool(fit.encoding.coordinates)

upload_without_sidebar()
if is_lesson:
    widgets.heading(
        "Posterior",
        "The line is the best guess at the curve, and the blue band is where the curve could be. "
        "Drag a slider to see what the model assumes.",
    )
picture, side = st.columns([2.9, 1], gap="medium")

with picture:
    if not is_lesson:
        with st.container(horizontal=True, horizontal_alignment="distribute", key="title-line"):
            widgets.heading("Posterior", "")
            report_download("content")
    findings = None if is_lesson else Findings(fit)
    live = map_view(fit) if is_map else curves_view(fit, is_lesson)
    if remarks := [*reading_sentences(fit), *fit.notes]:
        widgets.caption(" ".join(remarks))

with side:
    controls.kernel_picker()
    specs = [controls.parameter_slider(p) for p in worth_a_slider(fit, controls.opening_value)]
    first, rest = specs[:FIRST_SLIDERS], specs[FIRST_SLIDERS:]
    sliders("model", first, controls.move_parameter, live, beside=rest)
    with st.container(horizontal=True):
        controls.fit_button(
            "Fit",
            width="stretch",
            help="Find the settings of this kernel that the data support best.",
        )
        widgets.action("Reset", workspace.reset, width="stretch")
    score = st.container()
    if rest:
        widgets.sections(
            {"More settings": lambda: sliders("more", rest, controls.move_parameter, live, first)}
        )

if findings:
    findings.fill(state.when_idle)

sections: dict[str, Callable[[], object]] = {}
if grouping.holds_inputs:
    sections["Held values"] = held_controls
if is_map:
    sections["Slices along each input"] = lambda: curves_view(fit)
elif len(fit.encoding.numeric) > 1:
    sections["Map over two inputs"] = map_of_two_inputs
if fit.changes or workspace.recipe.changes is not None:
    sections[changes.TITLE] = changes.changes_picker
sections["Why this prediction?"] = why_this_prediction
sections["How it was computed"] = how_it_was_computed
widgets.sections(sections)

# Last, because on very many rows the score takes far longer than the picture.
score.metric(
    "Log marginal likelihood",
    f"{fit.posterior.log_marginal_likelihood:,.2f}",
    help="Higher is better. It is for the readings as the model sees them.",
)
