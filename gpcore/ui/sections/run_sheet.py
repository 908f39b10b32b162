"""Measure next: the table of runs to make, into which their results are typed."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.experiments.limits import Limit
from gpcore.analysis.experiments.sheet import Cells, as_cells, as_sheet, finished, sheet_columns
from gpcore.analysis.experiments.suggest import with_predictions
from gpcore.analysis.wording import chance_text, value_text
from gpcore.tables import column_kind, to_csv
from gpcore.tables.table import Kind, counted, unique_names
from gpcore.ui import state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.sheet import sheet, stored_cells

RUNS = "typed runs"


def run_sheet(cells: Cells, limits: Sequence[Limit], level: float) -> pd.DataFrame:
    """The table and its buttons. Gives the runs' inputs, with their predictions."""
    workspace = state.workspace()
    fit, frame, is_typed = workspace.fit, workspace.table.frame, stored_cells(RUNS) is not None
    limited = [each.fit.dataset.y for each in limits]
    needed, spare = sheet_columns(frame, workspace.recipe, limited)
    kinds = {name: column_kind(frame[name]) for name in (*needed, *spare)}
    runs = as_sheet(_held_by_filters(cells) | cells, kinds)
    inputs = runs[list(fit.dataset.x)]
    results = workspace.memo(
        "planned runs",
        (fit, as_cells(inputs), [(each.fit, each.low, each.high) for each in limits], level),
        lambda: with_predictions(fit, inputs, limits, level),
    )
    # A better fit would replace the suggestions under the user's hands.
    is_unsettled = not is_typed and bool(workspace.search and workspace.search.is_running)
    outlook = _outlook(results, limits, level)
    outlook.columns = unique_names([*runs, *outlook])[runs.shape[1] :]
    order = [*needed, *outlook, *runs.columns[len(needed) :]]
    sheet(RUNS, runs, "The runs to make", _looks(runs), outlook, is_unsettled, column_order=order)

    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.action("Add results and refit", _add_results, needed, kinds, type="primary")
        if is_typed:
            widgets.action("Suggest afresh", _discard, help="Undo brings this table back.")
        predicted = results.iloc[:, inputs.shape[1] :]
        download(
            "Download as CSV", lambda: to_csv(runs.join(predicted, rsuffix=" (2)")), "runs.csv"
        )
        if workspace.recipe.rounds:
            download("The whole table", lambda: to_csv(frame), "all-runs.csv")
        widgets.caption(_advice(is_typed, is_unsettled))
    return results


def _advice(is_typed: bool, is_unsettled: bool) -> str:
    if is_unsettled:
        return "These may change until the search for a model ends."
    if is_typed:
        return "These runs are kept as they are until you add them, or ask afresh."
    whom = " Predictions are for the population." * bool(state.workspace().fit.encoding.subject)
    return f"Type or paste each run's result into the table, and correct any setting.{whom}"


def _held_by_filters(cells: Cells) -> Cells:
    """A new run is taken to pass a filter that allows one value."""
    count, filters = len(next(iter(cells.values()))), state.workspace().recipe.filters
    return {
        name: [each.values[0]] * count
        for name, each in filters.items()
        if each.test == "only" and len(each.values) == 1
    }


def _outlook(results: pd.DataFrame, limits: Sequence[Limit], level: float) -> pd.DataFrame:
    """What each run is expected to give, as text."""

    def expected(mean: float, low: float, high: float) -> str:
        texts = (value_text(each, high - low) for each in (mean, low, high))
        return "" if pd.isna(mean) else "{} ({} to {})".format(*texts)

    heading = f"Expected ({100 * level:g}% for a reading)"
    columns = {heading: [expected(*row) for row in results.iloc[:, [-8, -3, -2]].to_numpy()]}
    for at, limit in enumerate(limits, -8 - len(limits)):
        chances = results.iloc[:, at]
        columns[f"Chance of {limit.text}"] = ["" if pd.isna(p) else chance_text(p) for p in chances]
    return pd.DataFrame(columns)


def _looks(runs: pd.DataFrame) -> dict[str, Any]:
    dataset, looks = state.workspace().fit.dataset, dict[str, Any]()
    for name, column in runs.items():
        if column_kind(column) == "date":
            is_days = column.dt.floor("D").equals(column)
            form = "YYYY-MM-DD" if is_days else "YYYY-MM-DD HH:mm:ss"
            looks[name] = st.column_config.DatetimeColumn(format=form)
    if dataset.words:
        looks[dataset.y] = st.column_config.SelectboxColumn(options=dataset.words)
    return looks


def _add_results(needed: list[str], kinds: dict[str, Kind]) -> str:
    workspace = state.workspace()
    before = len(workspace.fit.dataset)
    done, waiting = finished(as_sheet(stored_cells(RUNS) or {}, kinds), needed)
    workspace.add_round(as_cells(done), {RUNS: as_cells(waiting) if len(waiting) else None})
    remark = f"Added {counted(len(done), 'run')}."
    if len(workspace.fit.dataset) < before + len(done):
        remark += " Not every row is fitted: see “Rows left out” on the Data page."
    return remark + f" The table keeps {counted(len(waiting), 'unfinished run')}." * bool(
        len(waiting)
    )


def _discard() -> None:
    state.workspace().overwrite("Suggest afresh", {RUNS: None})
