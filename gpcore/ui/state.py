"""What each visitor's session holds."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gpcore.ui.actions import Actions
from gpcore.ui.workspace import Workspace


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace()
    return st.session_state["workspace"]


def actions() -> Actions:
    return st.session_state.setdefault("actions", Actions())


def later(action: Callable[..., object], *arguments: object) -> None:
    """The callback of every widget: the shell runs `action` where it can show progress."""
    actions().add(partial(action, *arguments))


def end_if_stale() -> None:
    """Streamlit ends a run that a newer one has replaced when it next reads the session state."""
    st.session_state.get("workspace")
