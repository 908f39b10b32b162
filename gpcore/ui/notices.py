"""What the visitor must see on whichever page is open."""

import streamlit as st

from gpcore.tables import Assumption
from gpcore.ui import links, state
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.library import Attempt
from gpcore.ui.text import literal
from gpcore.ui.widgets import action, remember


def notices() -> None:
    workspace = state.workspace()
    for message in state.actions().message, workspace.search and workspace.search.error:
        if message:
            st.error(literal(message), icon=":material/error:")
    while state.actions().remarks:  # A toast is seen however far the page is scrolled.
        st.toast(literal(state.actions().remarks.pop(0)), duration="long")
    if link := workspace.offered_link:
        with st.container(horizontal=True, vertical_alignment="center", key="doubt-link"):
            st.info("This is your latest work on this example. The link has an earlier model.")
            action("Show the link's view", links.follow, workspace, link)
            action("Keep mine", setattr, workspace, "offered_link", "")
    if workspace.is_unfitted:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning("This model has not been fitted to the data: its settings are only a start.")
            action("Fit it", workspace.search_again, workspace.recipe.mean, type="primary")
    roles = workspace.fit.dataset.roles
    chosen = set(roles.columns)
    for position, assumption in enumerate(workspace.table.assumptions):
        if is_in_doubt(assumption) and not chosen.isdisjoint(assumption.columns or chosen):
            with st.container(
                horizontal=True, vertical_alignment="center", key=f"doubt-{position}"
            ):
                st.warning(literal(assumption.text), icon=":material/help:")
                other_reading(state.library().reading, assumption, f"other {position}")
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


def other_reading(attempt: Attempt, assumption: Assumption, key: str) -> None:
    if assumption.alternative and attempt.content:
        label = literal(assumption.alternative_label)
        action(label, state.library().read, attempt, assumption.alternative, key=key)


def keeping_notices() -> None:
    """Once the page is drawn, so that there is time to learn whether its changes were saved."""
    shelf, key = state.library().shelf, state.workspace().key
    shelf.wait(0.2)
    while shelf.remarks:
        st.toast(literal(shelf.remarks.pop(0)), duration="infinite")
    # An example's work lasts in its address.
    if (problem := shelf.problem(key)) and key not in EXAMPLES:
        st.warning(
            literal(
                f"This analysis is not being kept, because {problem}. It lasts while this tab is "
                "open; to keep it, download it from the Predict page."
            ),
            icon=":material/cloud_off:",
        )
