"""Progress for long work, and the button that abandons it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gpcore import progress
from gpcore.ui import state
from gpcore.ui.actions import PATIENCE

_REFRESH = 0.15  # seconds between updates


class Abandoned(Exception):
    """The user stopped the work that this page needs."""


def _stop() -> None:
    state.actions().drop()
    state.workspace().stop_search()
    st.session_state["stopped"] = True


def was_stopped() -> bool:
    """Whether this run is the one that the Stop button started."""
    return st.session_state["was stopped"]


@contextmanager
def progress_shown() -> Iterator[None]:
    st.session_state["was stopped"] = st.session_state.pop("stopped", False)
    slot, bar = st.container(key="busy").empty(), None
    due = time.perf_counter() + PATIENCE

    def watch(task: str, fraction: float) -> None:
        nonlocal bar, due
        if time.perf_counter() < due:
            return
        if was_stopped():
            raise Abandoned
        if bar is None:
            row = slot.container(horizontal=True, vertical_alignment="center")
            bar = row.empty()
            row.button("Stop", key="stop", on_click=_stop)
        bar.progress(min(max(fraction, 0.0), 1.0), f"{task}…")
        due = time.perf_counter() + _REFRESH

    with progress.watch(watch):
        yield
    slot.empty()


def await_first_fit() -> bool:
    """Wait for a usable fit, and a moment longer, since a quick search then ends unseen.

    Tells whether the search goes on.
    """
    workspace, start = state.workspace(), time.perf_counter()
    search = workspace.search
    if search and search.is_followed and not search.best:
        while search.is_running and (not search.best or time.perf_counter() < start + 1.0):
            progress.report("Finding a first fit", search.fraction)
            search.wait(0.05)
    goes_on = bool(search and search.is_running)
    workspace.follow_search()
    state.library().keep()
    return goes_on


def search_status(was_running: bool) -> None:
    """A search that ended while the page was drawn has results that the page has not shown."""
    search = state.workspace().search
    if search and (search.is_running or was_running):
        _running_search()


@st.fragment(run_every=1.0)
def _running_search() -> None:
    workspace = state.workspace()
    search = workspace.search
    if not search or not search.is_running or workspace.has_news:
        st.rerun()
    with st.container(key="searching", horizontal=True, vertical_alignment="center"):
        st.progress(search.fraction, f"Looking for a better model: {len(search.candidates)} tried")
        st.button("Stop", key="stop search", on_click=search.stop)
