"""Models page: the candidates that the search has tried."""

import pandas as pd
import streamlit as st

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import Candidate, winner
from gpcore.ui import state, widgets


def candidates() -> None:
    workspace = state.workspace()
    search = workspace.survey_models()
    if not search.candidates:
        search.wait(1.5)  # A quick search then needs no second run of the page.
    if search.candidates:
        best, *rest = sorted(search.candidates, key=lambda each: -each.score)
        _table([best, *sorted(rest, key=lambda each: not each.is_baseline)])
    if workspace.fit.encoding.subject:
        st.caption(
            "Here each row is predicted with the help of its subject's other rows. "
            "Checks leaves out whole subjects."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(
            "The best model, the baseline, then the rest. Click one to make it current (●).",
            width="stretch",
        )
        mean = widgets.segments(
            "Mean",
            ["constant", "linear"],
            "mean",
            help="What the curve returns to far from the data.",
        )
        widgets.action(
            "Search, and use the best", workspace.search_again, mean, icon=":material/search:"
        )


def _identity(fit: Fit) -> tuple:
    return fit.model, dict(fit.encoding.warps), fit.encoding.noise_profile


def _use(candidate: Candidate) -> None:
    workspace = state.workspace()
    if candidate.fit.dataset is workspace.fit.dataset:
        workspace.edit("Model", lambda _: winner([candidate]))


def _table(ranked: list[Candidate]) -> None:
    workspace = state.workspace()
    fit, best = workspace.fit, ranked[0].score
    table = pd.DataFrame(
        {
            "": "●" if _identity(each.fit) == _identity(fit) else "",
            "Score": each.score - best,
            "Error": each.held_out.rmse,
            "Log density": each.held_out.log_density,
            "Coverage": 100 * each.held_out.coverage,
            "Model": "Baseline: " * each.is_baseline + each.title,
        }
        for each in ranked
    )
    number = st.column_config.NumberColumn
    looks = {
        "": st.column_config.TextColumn(width=30),
        "Model": st.column_config.TextColumn(width=680),
        "Score": number(
            format="%.1f", help="Log evidence less a price for complexity, against the best."
        ),
        "Error": number(
            format="%.4g", help="Root mean square error of each row, predicted from the others."
        ),
        "Log density": number(
            format="%.3f", help="How probable each held-out row was; higher is better."
        ),
        "Coverage": number(format="%.0f%%", help="Held-out rows inside their 95% band."),
    }
    # A new key clears the selection once it has been acted on; the dot shows the current model.
    key = f"candidates {id(fit)} {len(ranked)}"

    def pick() -> None:
        for row, _ in st.session_state[key].selection.cells:
            state.later(_use, ranked[row], topic="candidate")

    picking = {"key": key, "on_select": pick, "selection_mode": "single-cell"}
    widgets.table(table, "The models tried", 236, column_config=looks, hide_index=True, **picking)
