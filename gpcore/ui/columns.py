"""The choice of columns, in the sidebar and on the Data page."""

from dataclasses import replace
from functools import partial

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
    frame, chosen = workspace.table.frame, workspace.recipe.roles

    def targets() -> list[str]:
        texts = [name for name in frame if column_kind(frame[name]) == "text"]
        two_valued = [n for n in texts if two_words(frame[n]) and not are_limit_marks(frame[n])]
        return [name for name in frame if name in (*_numeric_columns(), *two_valued, chosen.y)]

    def change(y: str) -> str:
        return workspace.revise("Target", lambda old: old.with_target(y, workspace.table.frame))

    st.selectbox(
        "Target (y)",
        workspace.memo("targets", (), targets),
        **bound(f"{place} y", chosen.y, change),
    )


def _choose_inputs(x: list[str]) -> str:
    workspace = state.workspace()
    return workspace.revise("Inputs", lambda old: old.with_inputs(x, workspace.table.frame))


def choose_companion(role: str, name: str | None) -> str:
    """Error bars, an exposure and trials exclude each other, and each suits other likelihoods."""
    roles = {"y_error": None, "exposure": None, "trials": None, role: name}
    return state.workspace().revise(
        "Columns", lambda old: replace(old.with_roles(**roles), likelihood=None)
    )


def input_picker(place: str) -> None:
    workspace = state.workspace()
    chosen = workspace.recipe.roles

    def change(x: str) -> str:
        return _choose_inputs([x, *workspace.recipe.roles.x[1:]])

    st.selectbox(
        "Input (x)", list(workspace.table.frame), **bound(f"{place} x", chosen.x[0], change)
    )


def more_inputs_picker(place: str) -> None:
    workspace = state.workspace()
    chosen = workspace.recipe.roles
    taken = (chosen.x[0], chosen.y, *workspace.fit.dataset.roles.extras)

    def change(more: list[str]) -> str:
        return _choose_inputs([workspace.recipe.roles.x[0], *more])

    st.multiselect(
        "More inputs",
        [name for name in workspace.table.frame if name not in taken],
        placeholder="None",
        **bound(f"{place} more", list(chosen.x[1:]), change),
    )


def error_picker() -> None:
    workspace = state.workspace()
    chosen = workspace.recipe.roles
    st.selectbox(
        "Error bars (one sd)",
        [name for name in _numeric_columns() if name not in (*chosen.x, chosen.y)],
        index=None,
        placeholder="None",
        **bound("y error", chosen.y_error, partial(choose_companion, "y_error")),
    )
