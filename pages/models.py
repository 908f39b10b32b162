"""Which kernel suits the data, and what is the signal made of?"""

import streamlit as st

from gpcore.analysis.fitted.describe import describe
from gpcore.figures.parts import parts_of, relevance_figure
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.fit_view import FitView
from gpcore.ui.sections.builder import builder
from gpcore.ui.sections.candidates import candidates
from gpcore.ui.text import bullets

workspace = state.workspace()
fit = workspace.fit

widgets.heading(
    "Models", "What the current model says the data is made of, and how other models compare."
)
shares = workspace.memo("relevance", fit, lambda: relevance_figure(fit))
words, bars = st.columns(2, gap="medium") if shares else (st.container(), st.empty())
sentences = workspace.memo("description", fit, lambda: describe(fit))
words.markdown(bullets([*sentences, *fit.notes]))
if shares:
    with bars:
        chart("relevance", shares)

if parts := workspace.memo("parts", fit, lambda: parts_of(fit)):
    chart("parts", parts, view=fit.model.kernel.title)
elif not shares:
    view = FitView.of("whole", height=260)
    view.show(view.figure(fit))
candidates()
widgets.sections({"Build a model": builder})
