"""The choice of columns, in the sidebar and on the Data page."""

from dataclasses import replace

import streamlit as st

from gpcore.analysis.data.outcomes import are_limit_marks, two_words
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.widgets import bound


def _numeric_columns() -> list[str]:
    workspace = state.workspace()
    frame = workspace.table.frame
    return workspace.memo(
        "numeric columns",
        (),
        lambda: [name for name in frame if column_kind(frame[name]) == "number"],
    )


def target_picker(place: str) -> None:
    workspace = state.workspace()
    frame, chosen = workspace.table.frame, workspace.selection

    def targets() -> list[str]:
        texts = [name for name in frame if column_kind(frame[name]) == "text"]
        two_valued = [n for n in texts if two_words(frame[n]) and not are_limit_marks(frame[n])]
        return [name for name in frame if name in (*_numeric_columns(), *two_valued, chosen.y)]

    st.selectbox(
        "Target (y)",
        workspace.memo("targets", (), targets),
        **bound(f"{place} y", chosen.y, lambda y: workspace.select(chosen.with_target(y))),
    )


def input_picker(place: str) -> None:
    workspace = state.workspace()
    chosen = workspace.selection

    def change(x: str) -> None:
        workspace.select(chosen.with_inputs([x, *chosen.x[1:]]))

    st.selectbox(
        "Input (x)", list(workspace.table.frame), **bound(f"{place} x", chosen.x[0], change)
    )


def more_inputs_picker(place: str) -> None:
    workspace = state.workspace()
    chosen = workspace.selection
    taken = (chosen.x[0], chosen.y, *workspace.fit.dataset.roles.extras)

    def change(more: list[str]) -> None:
        workspace.select(chosen.with_inputs([chosen.x[0], *more]))

    st.multiselect(
        "More inputs",
        [name for name in workspace.table.frame if name not in taken],
        placeholder="None",
        **bound(f"{place} more", list(chosen.x[1:]), change),
    )


def error_picker() -> None:
    workspace = state.workspace()
    chosen = workspace.selection
    st.selectbox(
        "Error bars (one sd)",
        [name for name in _numeric_columns() if name not in (*chosen.x, chosen.y)],
        index=None,
        placeholder="None",
        **bound(
            "y error",
            chosen.y_error,
            lambda name: workspace.select(
                replace(chosen, y_error=name, exposure=None, trials=None, likelihood=None)
            ),
        ),
    )
