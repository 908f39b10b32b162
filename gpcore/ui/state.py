"""What each visitor's session holds."""

import os
from collections.abc import Callable
from functools import partial

import streamlit as st

from gpcore.analysis.storage.store import Store
from gpcore.ui import sessions
from gpcore.ui.actions import Action, Actions
from gpcore.ui.launch import NO_STORE
from gpcore.ui.library import Library
from gpcore.ui.shelf import Shelf
from gpcore.ui.visitor import visitor_in
from gpcore.ui.workspace import Workspace


def visitor() -> str | None:
    return visitor_in(st.context.cookies)


def library() -> Library:
    if "library" not in st.session_state:
        st.session_state["library"] = sessions.watched(Library(_shelf()))
    return st.session_state["library"]


def _shelf() -> Shelf:
    if os.environ.get(NO_STORE):
        return Shelf(None, "the dashboard was started with --no-store")
    if secret := visitor():
        return Shelf(Store(secret))
    return Shelf(None, "this browser does not accept the dashboard's cookie")


def workspace() -> Workspace:
    return library().workspace


def actions() -> Actions:
    return st.session_state.setdefault("actions", Actions())


def later(
    work: Callable[..., object], *arguments: object, topic: object = None, gives_way: bool = False
) -> None:
    """The callback of every widget: the shell runs `work` where it can show progress."""
    actions().add(Action(partial(work, *arguments), topic, gives_way))


def when_idle(work: Callable[[], None]) -> None:
    """The shell runs `work` last of all, once the page and its sliders are ready."""
    st.session_state["when idle"].append(work)


def end_if_stale() -> None:
    """Streamlit ends a run that a newer one has replaced when it next reads the session state."""
    st.session_state.get("library")
