"""The end of a session. Streamlit would hold a closed tab's data until another visitor came."""

import asyncio
import ctypes
import gc
import sys
import time
from dataclasses import dataclass
from weakref import WeakValueDictionary

import pyarrow as pa
import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpcore.ui.library import Library

_TICK = 2.0  # seconds
_GRACE = 10.0  # seconds in which a tab may reconnect. Later, its work comes back from the store.


@dataclass
class Tab:
    library: Library
    state: SessionState

    def empty(self) -> None:
        """Streamlit goes on referring to the last session that it served, even a closed one."""
        self.library.workspace.stop_search()
        self.state.clear()
        self.state._new_widget_state.widget_metadata.clear()


_tabs: WeakValueDictionary[str, Tab] = WeakValueDictionary()  # by session, whose state holds each


def watched(library: Library) -> Library:
    if context := get_script_run_ctx():
        tab = Tab(library, context.session_state._state)
        _tabs[context.session_id] = st.session_state["tab"] = tab
    return library


def taken(file: UploadedFile) -> bytes:
    """The file's content. Streamlit would otherwise keep a copy until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file.file_id)
    return file.getvalue()


def forget_old_widgets() -> None:
    """Call it once the page is drawn.

    Streamlit keeps the callbacks of every widget that a session has shown, and so their data.
    """
    if context := get_script_run_ctx():
        known = context.session_state._state._new_widget_state.widget_metadata
        shown = context.shared.widget_ids_this_run.snapshot()
        for widget in known.keys() - shown:
            if not any(each in widget for each in shown):  # A component's events have a longer id.
                known.pop(widget, None)


async def close_idle_sessions() -> None:
    """For as long as the server runs. Work that is not in the store waits as Streamlit would."""
    seen: dict[str, float] = {}  # when each session was last connected
    loaded: set[int] = set()
    while True:
        await asyncio.sleep(_TICK)
        seen = _close_overdue(seen)
        # Memory is returned a tick later, when the runs that still held it have ended.
        versions = {each.library.workspace.data_version for each in list(_tabs.values())}
        if loaded - versions:
            asyncio.get_running_loop().call_later(_TICK, _return_memory)
        loaded = versions


def _close_overdue(seen: dict[str, float]) -> dict[str, float]:
    runtime, now, still = Runtime.instance(), time.monotonic(), {}
    longest = st.get_option("server.disconnectedSessionTTL") - 2 * _TICK
    for session, tab in list(_tabs.items()):
        last = now if runtime.is_active_session(session) else seen.get(session, now)
        if now - last > (longest if tab.library.shelf.has_unkept_work else _GRACE):
            runtime.close_session(session)
            _tabs.pop(session).empty()
        else:
            still[session] = last
    return still


def _return_memory() -> None:
    """Freed memory otherwise stays with the process, for the allocators to use again."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
