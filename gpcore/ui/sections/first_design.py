"""Measure next, with no data yet: from names and ranges to the first runs, and their analysis."""

from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.data.roles import Roles
from gpcore.analysis.experiments.design import first_runs
from gpcore.analysis.experiments.opening import first_fit, require_writable
from gpcore.analysis.experiments.sheet import as_cells, as_sheet, finished
from gpcore.analysis.experiments.suggest import MOST_SUGGESTIONS, shortfall
from gpcore.analysis.storage.saving import Analysis
from gpcore.errors import InputError
from gpcore.tables import column_kind, to_csv
from gpcore.tables.table import Kind, counted
from gpcore.ui import state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.sections.run_settings import range_settings
from gpcore.ui.sections.run_sheet import RUNS
from gpcore.ui.sheet import sheet, stored_cells

IS_PLANNING = "planning"
_INPUTS, _RESPONSES, _FIRST_RUNS = "typed inputs to vary", "typed responses", "typed first runs"
_KINDS: dict[str, Kind] = {
    "Input": "text",
    "From": "number",
    "To": "number",
    "Step": "number",
    "Or categories": "text",
}
_FEWEST_LINES = 4


def first_design() -> None:
    typed = stored_cells(_FIRST_RUNS)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**1. What will you vary?**")
        lines = _input_lines(is_locked=typed is not None)
        st.caption("A step of 1 gives whole numbers. Put commas between categories.")
        with st.container(horizontal=True):
            responses = _responses()
            default = max(8, 3 * len(lines))
            count = widgets.whole_number(
                "Runs", "first runs", default, 3, MOST_SUGGESTIONS, width=130, disabled=bool(typed)
            )
        back = "Back to the present data"
        widgets.action(
            back,
            widgets.remember,
            IS_PLANNING,
            False,
            type="tertiary",
            icon=":material/arrow_back:",
        )
    with right:
        st.markdown("**2. Make these runs, and type in their results**")
        if lines.empty:
            st.info("Name an input and its range, such as temperature, from 20 to 80.")
            return
        bounds, steps = _ranges(lines)
        if not responses:
            raise InputError("Name what you will measure, such as yield.")
        require_writable([*lines["Input"], *responses], bounds)
        planned = state.workspace().memo(
            "first runs", (bounds, steps, count), lambda: first_runs(bounds, count, steps)
        )
        if len(planned) < count:
            st.warning(shortfall(len(planned), count))
        kinds = {name: column_kind(column) for name, column in planned.items()}
        kinds |= dict.fromkeys(responses, "number")
        runs = as_sheet(typed or as_cells(planned), kinds)
        sheet(_FIRST_RUNS, runs, "The first runs")
        with st.container(horizontal=True):
            roles = Roles(tuple(bounds), responses[0])
            widgets.action("Fit these results", _start, roles, kinds, lines, type="primary")
            download("Download as CSV", lambda: to_csv(runs), "first-runs.csv")
            if typed:
                widgets.action("Plan afresh", _discard, help="Undo brings this table back.")


def _input_lines(is_locked: bool) -> pd.DataFrame:
    """Those that are not blank. The table always has a blank one."""
    lines = as_sheet(stored_cells(_INPUTS) or {}, _KINDS)[list(_KINDS)]
    is_full = bool(lines.tail(1).notna().any(axis=None))
    shown = lines.reindex(range(max(_FEWEST_LINES, len(lines) + is_full)))
    sheet(_INPUTS, shown, "The inputs and their ranges", is_locked=is_locked)
    lines["Input"] = lines["Input"].map(_tidy, na_action="ignore")
    has_range = lines[["From", "To"]].notna().all(axis=1) | lines["Or categories"].notna()
    is_ready = lines["Input"].notna() & has_range
    if (~is_ready & lines.notna().any(axis=1)).any():
        st.caption(":orange[A line counts once it has a name, and a range or categories.]")
    return lines[is_ready]


def _responses() -> list[str]:
    text = str(state.workspace().view.get(_RESPONSES, "result"))
    st.text_input(
        "What will you measure?",
        help="The target first, then any others to keep within limits: yield, impurity",
        **widgets.setting(_RESPONSES, text, is_typed=True),
    )
    return _listed(text)


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _listed(text: str) -> list[str]:
    return list(filter(None, map(_tidy, text.split(","))))


def _ranges(lines: pd.DataFrame) -> tuple[dict[str, list[Any]], dict[str, float]]:
    bounds, steps = dict[str, list[Any]](), {}
    for name, low, high, step, categories in lines.itertuples(index=False):
        if pd.notna(categories):
            bounds[name] = _listed(categories)
        else:
            bounds[name], steps[name] = [low, high], 0.0 if pd.isna(step) else step
    return bounds, steps


def _start(roles: Roles, kinds: dict[str, Kind], lines: pd.DataFrame) -> str:
    """A new analysis, with the plan's ranges and any unfinished runs. The plan stays behind."""
    library = state.library()
    done, waiting = finished(as_sheet(stored_cells(_FIRST_RUNS) or {}, kinds), list(kinds))
    bounds, steps = _ranges(lines)
    view: dict[str, Any] = {RUNS: as_cells(waiting) if len(waiting) else None}
    for name, step in steps.items():
        low, high = bounds[name]
        view |= range_settings(name, low, high, step)
    analysis = Analysis(*first_fit(done, roles), view)
    widgets.remember(IS_PLANNING, False)
    library.add(analysis)
    return f"A new analysis has {counted(len(done), 'run')}. Choose its goal, and any limits."


def _discard() -> None:
    state.workspace().overwrite("Plan afresh", {_FIRST_RUNS: None})
