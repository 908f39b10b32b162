"""Posterior page: why the fit predicts what it does at one place."""

import streamlit as st

from gpcore.analysis.views import explain
from gpcore.analysis.views.curve import path_along
from gpcore.analysis.views.groups import Grouping
from gpcore.analysis.wording import plain
from gpcore.figures.explain import explanation_figure
from gpcore.ui import state
from gpcore.ui.component import chart
from gpcore.ui.controls import along_picker
from gpcore.ui.fit_view import held_fields, held_numbers, held_point, hold
from gpcore.ui.text import literal
from gpcore.ui.widgets import caption, lesson, table


def why_this_prediction() -> None:
    workspace = state.workspace()
    fit, point = workspace.fit, held_point()
    position, grouping = along_picker("why along"), Grouping.of(fit.encoding)
    if grouping.positions and not grouping.holds_inputs:  # Otherwise they are under Held values.
        held_fields([fit.encoding.inputs[i] for i in grouping.positions])
    path = path_along(fit, position, point, fewest=160, most=400)
    explanation = workspace.memo("explanation", fit, lambda: explain.Explanation.of(fit))
    figure = explanation_figure(explanation, path, position, point)
    chart("why", figure, view=position, click=lambda at: hold(path.scale, at["x"]))
    if fit.is_iterative or not fit.encoding.target.warp.is_linear:
        stand_in = " There a Gaussian reading stands in for each row, with the row's own pull."
        caption(
            f"The bumps and weights add up on the latent scale, of {fit.encoding.latent.name}."
            + stand_in * fit.is_iterative
        )
    if len(explanation.rows) < len(fit.dataset):
        st.caption(f"Drawn for a sample of {len(explanation.rows):,} rows, as if they were all.")

    mean, curve_sd, noise_sd = explain.uncertainty_split(fit, point)
    share = curve_sd**2 / ((curve_sd**2 + noise_sd**2) or 1)
    place = path.scale.text(held_numbers()[position])
    scatter = "noise" + " and the differences between subjects" * bool(fit.encoding.subject)
    words, rows = st.columns(2)
    words.markdown(
        f"At {literal(path.scale.name)} = **{literal(place)}** the mean is **{plain(mean, 4)}**. "
        f"Of the variance of a new reading there, **{share:.1%}** is doubt about the curve "
        f"(sd {plain(curve_sd)}), which more data would remove. The other **{1 - share:.1%}** "
        f"is {scatter} (sd {plain(noise_sd)}), which would stay."
    )
    words.progress(share, "The curve's share of the variance")
    with rows:
        table(explanation.drivers(point), "The rows with the most weight", 180)
    lesson(
        "Each row puts a bump of the kernel's shape at its own input, and the mean is their sum. "
        "Read the other way, each prediction is a weighted sum of the rows' targets; pink rows "
        "have negative weight.",
        "Click near the edge of the data, then in the thick of it. Few rows carry the edge, "
        "so more of the doubt there is about the curve.",
        r"$m(x) = \sum_i \alpha_i k(x, x_i)$ with $\alpha = (K + \tau^2 I)^{-1} y$, which is "
        r"kernel ridge regression with penalty $\tau^2$. Equally $m(x) = \sum_i w_i(x)\, y_i$ "
        r"with $w(x) = (K + \tau^2 I)^{-1} k_*$.",
    )
