"""Predict page: where to measure next, the results of those runs, and the best so far."""

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.experiments.grid import Grid
from gpcore.analysis.experiments.history import best_text, run_history, seems_finished
from gpcore.analysis.experiments.limits import Limit, limit_ends, response_fit
from gpcore.analysis.experiments.sheet import as_cells
from gpcore.analysis.experiments.suggest import MOST_SUGGESTIONS, Goal, choose, shortfall
from gpcore.analysis.fitted.predictions import added_columns
from gpcore.figures.rounds import rounds_figure
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.sections import run_settings
from gpcore.ui.sections.first_design import IS_PLANNING, first_design
from gpcore.ui.sections.predictions import results_chart
from gpcore.ui.sections.run_settings import Ends
from gpcore.ui.sections.run_sheet import RUNS, run_sheet
from gpcore.ui.sheet import stored_cells
from gpcore.ui.text import literal

_GOALS: dict[str, Goal] = {
    "Find the maximum": "maximise",
    "Find the minimum": "minimise",
    "Learn the curve best": "learn",
}
_CHART_HEIGHT = 270  # which fits under a short table on a laptop
_HOW = (
    "The maximum or minimum is sought where the expected improvement is greatest: promising, or "
    "too little known. To learn is to measure where that shrinks the band most."
)


def measure_next(level: float) -> None:
    workspace = state.workspace()
    if workspace.view.get(IS_PLANNING):
        first_design()
        return
    fit, cells = workspace.fit, stored_cells(RUNS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goal = _GOALS[widgets.choice("Goal", list(_GOALS), "goal", width=200, help=_HOW)]
        count = widgets.whole_number("How many", "suggestions", 3, 1, MOST_SUGGESTIONS, width=130)
        with st.popover("Bounds", icon=":material/crop:"):
            bounds, steps = run_settings.bounds_and_steps(count)
        ends: dict[str, Ends] = {}
        if responses := workspace.memo("other responses", (), run_settings.other_responses):
            with st.popover("Limits", icon=":material/rule:"):
                ends = run_settings.limits(responses)
        st.space("stretch")
        widgets.action(
            "No data yet? Plan the first runs",
            widgets.remember,
            IS_PLANNING,
            True,
            type="tertiary",
            icon=":material/science:",
        )
    limits = [_limit(name, pair) for name, pair in ends.items()]
    if cells is None:
        rows = workspace.memo(
            "suggestions",
            (fit, goal, count, bounds, steps, ends),
            lambda: choose(fit, goal, count, Grid.for_runs(fit, bounds, steps, count), limits),
        )
        if len(rows) < count:
            st.warning(shortfall(len(rows), count))
        cells = as_cells(rows)
    results = run_sheet(cells, limits, level)
    _charts(results, goal, ends, level)


def _limit(name: str, ends: Ends) -> Limit:
    workspace, pair = state.workspace(), limit_ends(name, ends)
    fit = workspace.memo(f"response {name}", (), lambda: response_fit(workspace.fit, name))
    return Limit(fit, *pair)


def _charts(results: pd.DataFrame, goal: Goal, ends: dict[str, Ends], level: float) -> None:
    """The best so far comes first, once there are rounds to compare."""
    workspace = state.workspace()
    fit, rounds = workspace.fit, 0
    if goal != "learn":
        history = workspace.memo("history", (goal, ends), lambda: run_history(fit, goal, ends))
        is_finished = seems_finished(fit, history, goal, results, len(ends))
        verdict = " **None of the runs above is likely to beat it.**" * is_finished
        st.markdown(literal(best_text(fit, history, list(ends))) + verdict)
        rounds = len(np.unique(history["round"]))
    *progress, planned = st.columns(1 + (rounds > 1), gap="medium")
    if progress:
        with progress[0]:
            chart(
                "rounds", rounds_figure(history, fit.encoding.target, _CHART_HEIGHT), view="rounds"
            )
    if added_columns(results)["mean"].notna().any():
        with planned:
            results_chart("suggestions", results, "Suggestions", level, None, height=_CHART_HEIGHT)
