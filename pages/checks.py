"""Can I trust the fit, and what would mend it?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from gpcore.analysis.checks import check
from gpcore.analysis.checks.findings import without_rows
from gpcore.analysis.checks.forecasts import forecast_verdict
from gpcore.analysis.data.dataset import OUTLIERS, STRAYS
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import held_out_scores
from gpcore.analysis.wording import plain
from gpcore.figures.checks import forecast_figure, held_out_figure, how_rows_are_left_out
from gpcore.tables.table import counted
from gpcore.ui import controls, state, widgets
from gpcore.ui.component import chart
from gpcore.ui.sections.rows import put_back
from gpcore.ui.text import literal

workspace = state.workspace()
fit = workspace.fit


def repair_button(label: str, mend: Callable[[Fit], Fit], **look: Any) -> None:
    def repair() -> None:
        if workspace.fit.dataset is fit.dataset:  # It may name rows by their positions.
            before = held_out_scores(fit)
            workspace.edit(label, mend)
            workspace.scratch("repair", workspace.fit).update(
                label=label, before=before, subject=fit.dataset.roles.subject
            )

    widgets.action(literal(label), repair, gives_way=True, **look)


widgets.heading(
    "Checks",
    literal(how_rows_are_left_out(fit))
    + " In a sound fit the points follow the dashed lines, and the residuals show no pattern."
    + " Residuals are randomised quantile residuals, which are normal if the model is right."
    * fit.is_iterative,
)
checks = workspace.memo("checks", fit, lambda: check(fit))
picture, side = st.columns([2.1, 1], gap="medium")

with picture:
    canvas = st.container()
    position = controls.along_picker(
        "residuals along", "Residuals against", ("number", "date", "text")
    )
    with canvas:
        chart(
            "checks",
            held_out_figure(fit, checks, position),
            view=(position, fit.encoding.inputs[position].warp.power),
        )

with side:
    scores = workspace.memo("held out", fit, lambda: held_out_scores(fit))
    repair = workspace.scratch("repair", fit)
    with st.container(horizontal=True):
        st.metric("Error", plain(scores.rmse), help="Root mean square, in the target's units.")
        st.metric(
            "Log density",
            f"{scores.log_density:.3f}",
            help="How probable each row was; higher is better.",
        )
        st.metric(
            "95% holds", f"{scores.coverage:.0%}", help="Rows inside their band for a new reading."
        )
    if repair:
        before, label = repair["before"], repair["label"]
        outcome = (
            f"The log density went from {before.log_density:.3f} to {scores.log_density:.3f}, "
            f"and the error from {plain(before.rmse)} to {plain(scores.rmse)}."
        )
        if repair["subject"] != fit.dataset.roles.subject:
            outcome = "The scores are now for new subjects, so they cannot be set against the last."
        with st.container(border=True):
            st.markdown(f"**Done: {literal(label[0].lower() + label[1:])}.** {outcome}")
    for number, finding in enumerate(checks.findings):
        with st.container(border=True):
            title = f":orange[:material/warning:] **{literal(finding.title)}**"
            st.markdown(f"{title}  \n{literal(finding.text)}")
            if finding.repair and (label := finding.repair_label):
                repair_button(label, finding.repair, type="primary", key=f"repair {number}")
    if len(fit.outliers):
        with st.container(border=True):
            st.markdown(
                f"**{counted(len(fit.outliers), 'outlier')}**, marked on the charts. "
                "They do not pull the curve, so there is nothing to repair."
            )
            leave_out = partial(without_rows, positions=fit.outliers)
            repair_button("Leave out all the same", leave_out)
    for reason in (each for each in (OUTLIERS, STRAYS) if each in fit.dataset.left_out):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{counted(len(fit.dataset.left_out[reason]), 'row')} left out as {reason}."
            )
            widgets.action("Put back", put_back, reason, key=f"put back {reason}")
    if not checks.findings:
        st.success("The checks found no fault.", icon=":material/check_circle:")

if checks.forecasts is not None and (forecasts := forecast_figure(fit, checks)):
    st.subheader("Forecasts from earlier cut-offs", anchor=False)
    st.markdown(
        "Leaving one row out flatters a series, since its neighbours stay. Here each stretch is "
        "forecast by this form of model, refitted to the rows before it alone. "
        + literal(forecast_verdict(fit, checks.forecasts))
    )
    chart("forecasts", forecasts)
