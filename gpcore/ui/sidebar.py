"""The data picker, which every page has."""

import streamlit as st

from gpcore.ui import columns, state
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.sharing import open_file
from gpcore.ui.widgets import bound, caption


def sidebar() -> None:
    workspace = state.workspace()
    source = workspace.source
    own = (workspace.own and workspace.own.source) if source.example else source
    titles = {key: example.title for key, example in EXAMPLES.items()}
    if own:
        titles[f"file {own.name}"] = own.name

    def choose(key: str) -> None:
        if key in EXAMPLES:
            workspace.open_example(key)
        elif workspace.own:
            workspace.install(*workspace.own)

    with st.sidebar:
        current = source.example or f"file {source.name}"
        st.selectbox(
            "Data",
            titles,
            format_func=lambda key: titles.get(key, ""),
            **bound("example", current, choose),
        )
        _uploader()
        caption(workspace.fit.dataset.row_counts)
        columns.input_picker("sidebar")
        columns.target_picker("sidebar")
        columns.more_inputs_picker("sidebar")


def _uploader() -> None:
    """It empties after each file: the picker above names the current one."""
    uploads = st.session_state.setdefault("uploads", 0)
    key = f"upload {uploads}"

    def receive() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] += 1
            state.later(open_file, file.name, file.getvalue())

    st.file_uploader(
        "Your own file: CSV, text, Excel or a saved analysis",
        key=key,
        on_change=receive,
        label_visibility="collapsed",
    )
