"""Data page: the filter on rows, and the rows that were left out."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.data.dataset import MOST_CATEGORIES
from gpcore.analysis.data.scale import Scale
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.values import column_input
from gpcore.ui.widgets import action, bound, table

_ROWS_SHOWN = 200


def _set_filter(name: str, wanted: list[Any] | None) -> str:
    workspace = state.workspace()
    inputs = workspace.selection.x
    workspace.select(workspace.selection.with_filter(name, wanted))
    return (
        ""
        if workspace.selection.x == inputs
        else f"With one value, “{name}” is no longer an input."
    )


def row_filter() -> None:
    workspace = state.workspace()
    frame, filters = workspace.table.frame, workspace.selection.filters
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Filter by", list(frame), index=None, placeholder="Choose a column", width=220,
            key=f"filter column {id(frame)}",
        )  # fmt: skip
        if name is not None:
            editor = _texts_filter if column_kind(frame[name]) == "text" else _range_filter
            editor(frame[name].dropna(), filters.get(name))
    for position, (name, wanted) in enumerate(filters.items()):
        label = literal(f"{name}: {_filter_text(frame[name], wanted)}"[:120])
        action(label, _set_filter, name, None, icon=":material/close:", key=f"unfilter {position}")


def _filter_text(column: pd.Series, wanted: list[Any]) -> str:
    if column_kind(column) != "text":
        return " to ".join(re.sub(r"T00:00:00\.0+$|\.0+$", "", str(end)) for end in wanted)
    others = _all_but(column, wanted)
    return f"not {', '.join(others)}" if 0 < len(others) < len(wanted) else ", ".join(wanted)


def _all_but(column: pd.Series, values: list[str]) -> list[str]:
    return sorted(set(column.dropna().unique()) - set(values))


def _texts_filter(column: pd.Series, wanted: list[Any] | None) -> None:
    """Both lists set the one filter, and the shorter shows it."""
    commonest = sorted(column.value_counts().index[:MOST_CATEGORIES])
    kept, dropped = wanted or [], _all_but(column, wanted) if wanted else []
    was_dropping = 0 < len(dropped) < len(kept)

    def drop(values: list[str]) -> str:
        return _set_filter(column.name, _all_but(column, values) if values else None)

    keep = partial(_set_filter, column.name)
    shown = [] if was_dropping else kept
    st.multiselect("Keep", commonest, placeholder="All", **bound("filter texts", shown, keep))
    shown = dropped if was_dropping else []
    st.multiselect(
        "Or leave out", commonest, placeholder="None", **bound("filter out", shown, drop)
    )


def _range_filter(column: pd.Series, wanted: list[Any] | None) -> None:
    scale = Scale(column.name, column_kind(column))
    numbers = scale.numbers(column if wanted is None else wanted)
    if not len(numbers := numbers[abs(numbers) < 1e150]):
        return
    ends = [float(numbers.min()), float(numbers.max())]

    def change(end: int, number: float) -> None:
        values = scale.values(np.array([number if i == end else ends[i] for i in (0, 1)]))
        _set_filter(scale.name, (values.astype(str) if scale.kind == "date" else values).tolist())

    for end, label in enumerate(("From", "To")):
        column_input(label, scale, f"filter {end}", ends[end], partial(change, end))


def left_out_rows() -> None:
    workspace = state.workspace()
    left_out = workspace.fit.dataset.left_out
    if not left_out:
        st.markdown("Every row is used.")
    for reason, index in left_out.items():
        shown = f" The first {_ROWS_SHOWN} are shown." if len(index) > _ROWS_SHOWN else ""
        st.markdown(f"**{len(index):,}** left out: {literal(reason)}.{shown}")
        rows = workspace.table.frame.loc[index[:_ROWS_SHOWN]]
        table(rows.set_axis(rows.index + 1), "Rows that were left out", 200)
