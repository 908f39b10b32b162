"""Data page: the filter on rows, and the rows that were left out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.data.dataset import MOST_CATEGORIES, OUTLIERS, STRAYS
from gpcore.analysis.data.filters import BLANK, Filter, Test
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.scale import Scale
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.values import column_input
from gpcore.ui.widgets import action, bound, setting, table

_ROWS_SHOWN = 200
_LISTS: dict[Test, tuple[str, str]] = {"only": ("Keep", "All"), "except": ("Or leave out", "None")}


def _set_filter(name: str, change: Callable[[Filter | None], Filter | None]) -> str:
    return state.workspace().revise(
        "Filter", lambda old: old.with_filter(name, change(old.filters.get(name)))
    )


def row_filter() -> None:
    workspace = state.workspace()
    frame, filters = workspace.table.frame, workspace.recipe.filters
    name = next((each for each in frame if each == workspace.view.get("filter by")), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Filter by",
            list(frame),
            index=None,
            placeholder="Choose a column",
            width=220,
            **setting("filter by", name),
        )
        if name is not None:
            editor = _texts_filter if column_kind(frame[name]) == "text" else _range_filter
            editor(frame[name], filters.get(name))
    with st.container(horizontal=True):
        for position, (name, each) in enumerate(filters.items()):
            remove = partial(_set_filter, name, lambda _: None)
            label = literal(f"{name}: {each}"[:120])
            action(label, remove, icon=":material/close:", key=f"unfilter {position}")


def _texts_filter(column: pd.Series, current: Filter | None) -> None:
    """Either list sets the column's one filter."""
    listed = [each or BLANK for each in current.values] if current else []
    texts = {*column.value_counts().index[:MOST_CATEGORIES], *listed} - {BLANK}
    options = sorted(texts) + [BLANK] * bool(BLANK in listed or column.isna().any())

    def change(test: Test, chosen: list[str]) -> str:
        values = tuple(None if each == BLANK else each for each in chosen)
        return _set_filter(column.name, lambda _: Filter(test, values) if values else None)

    for test, (label, placeholder) in _LISTS.items():
        shown = listed if current and current.test == test else []
        field = bound(f"filter {test} {column.name}", shown, partial(change, test))
        st.multiselect(label, options, placeholder=placeholder, **field)


def _range_filter(column: pd.Series, current: Filter | None) -> None:
    scale = Scale(column.name, column_kind(column))
    numbers = scale.numbers(column)
    if not len(numbers := numbers[abs(numbers) < 1e150]):
        return
    scale = replace(scale, low=float(numbers.min()), high=float(numbers.max()))

    def change(end: int, number: float) -> str:
        (value,) = scale.values(np.array([number]))
        value = str(value) if scale.kind == "date" else float(value)

        def with_end(old: Filter | None) -> Filter:
            low, high = old.values if old else (None, None)
            return Filter("between", (low, value) if end else (value, high))

        return _set_filter(scale.name, with_end)

    for end, (label, number) in enumerate((("From", scale.low), ("To", scale.high))):
        if current and current.values[end] is not None:
            number = float(scale.numbers([current.values[end]])[0])
        column_input(label, scale, f"filter {end} {scale.name}", number, partial(change, end))


def left_out_rows() -> None:
    workspace = state.workspace()
    dropped, left_out = workspace.table.dropped, workspace.fit.dataset.left_out
    if not dropped and not left_out:
        st.markdown("Every row is used.")
    for reason, lines in dropped.items():
        st.markdown(_count_text(len(lines), reason))
        written = pd.DataFrame({"As written": lines[:_ROWS_SHOWN]})
        table(written, "Lines that were left out", 200, hide_index=True)
    for reason, index in left_out.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_count_text(len(index), reason))
            if reason in (OUTLIERS, STRAYS):
                action("Put back", put_back, reason, key=f"put back {reason}")
        rows = workspace.table.frame.loc[index[:_ROWS_SHOWN]]
        table(rows.set_axis(rows.index + 1), "Rows that were left out", 200)


def _count_text(count: int, reason: str) -> str:
    shown = f" The first {_ROWS_SHOWN} are shown." if count > _ROWS_SHOWN else ""
    return f"**{count:,}** left out: {literal(reason)}.{shown}"


def put_back(reason: str) -> str:
    def change(recipe: Recipe) -> Recipe:
        if reason == OUTLIERS:
            return replace(recipe, outliers=())
        return replace(recipe, keeps_strays=True)

    return state.workspace().revise("Put rows back", change)
