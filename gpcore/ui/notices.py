"""What the visitor must see on whichever page is open."""

import streamlit as st

from gpcore.tables import Assumption
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.widgets import action, remember
from gpcore.ui.workspace import Source


def notices() -> None:
    workspace = state.workspace()
    for message in state.actions().message, workspace.search and workspace.search.error:
        if message:
            st.error(literal(message), icon=":material/error:")
    while state.actions().remarks:  # A toast is seen however far the page is scrolled.
        st.toast(literal(state.actions().remarks.pop(0)), duration="long")
    if workspace.is_unfitted:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("This model has not been fitted to the data: its settings are only a start.")
            action("Fit it", workspace.search_again, "constant", type="primary")
    chosen = {*workspace.selection.x, workspace.selection.y, *workspace.selection.extras}
    for position, assumption in enumerate(workspace.table.assumptions):
        if is_in_doubt(assumption) and not chosen.isdisjoint(assumption.columns or chosen):
            with st.container(
                horizontal=True, vertical_alignment="center", key=f"doubt-{position}"
            ):
                st.warning(literal(assumption.text), icon=":material/help:")
                other_reading(workspace.source, assumption, f"other {position}")
                st.button(
                    "That is right",
                    key=f"keep {position}",
                    on_click=remember,
                    args=(_accepted(assumption), True),
                )


def is_in_doubt(assumption: Assumption) -> bool:
    return assumption.ambiguous and not state.workspace().view.get(_accepted(assumption))


def _accepted(assumption: Assumption) -> str:
    return f"table.accepted {assumption.text}"


def other_reading(source: Source, assumption: Assumption, key: str) -> None:
    if assumption.alternative and source.content:
        reread = state.workspace().reread
        action(
            literal(assumption.alternative_label), reread, source, assumption.alternative, key=key
        )
