"""The visitor's workspace, and the way in which widgets change it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gpcore.errors import InputError
from gpcore.ui.workspace import Workspace


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace()
    return st.session_state["workspace"]


def later(action: Callable[..., object], *arguments: object) -> None:
    """The callback of every widget: the shell runs `action` where it can show progress.

    A newer action takes the place of one that has not finished.
    """
    st.session_state["action"] = partial(action, *arguments)


def run_action() -> None:
    if action := st.session_state.get("action"):
        try:
            action()
            st.session_state["message"] = ""
        except InputError as error:
            st.session_state["message"] = str(error)
        except Exception:
            drop_action()
            raise
        drop_action()


def drop_action() -> None:
    st.session_state.pop("action", None)


def end_if_stale() -> None:
    """Streamlit ends a run that a newer one has replaced when it next reads the session state."""
    st.session_state.get("action")
