"""The way to a new analysis, and the picker of those there are. Every page has them."""

import streamlit as st

from gpcore.ui import state
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.text import literal
from gpcore.ui.widgets import action, bound, caption, uploader

_FORMATS = (
    "A table, such as a CSV file or a workbook, or a saved analysis. To paste cells, go to Data."
)


def sidebar() -> None:
    library = state.library()
    workspace, names = library.workspace, library.names()
    with st.sidebar:
        st.caption("Curves, with honest bands.")
        with st.container(key="upload"):
            uploader("Upload your data", library.upload, help=_FORMATS)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="picker"):
            st.selectbox(
                "Data",
                names,
                format_func=lambda key: names.get(key, ""),
                **bound("analysis", workspace.key, library.open),
            )
            with st.popover(":material/more_vert:", help="Rename or delete", key="manage"):
                _manage(names)
        caption(workspace.analysis.row_counts)


def upload_without_sidebar() -> None:
    """While an example is open. The style sheet shows it only if the sidebar is closed."""
    library = state.library()
    if library.workspace.key in EXAMPLES:
        with st.container(key="upload-in-page"):
            uploader("This is an example. Upload your own data", library.upload)


def _manage(names: dict[str, str]) -> None:
    """Any analysis can be deleted from here, even one that cannot be opened."""
    library = state.library()
    key = library.workspace.key
    if key in EXAMPLES:
        action("Start this example afresh", library.delete, key, icon=":material/restart_alt:")
    else:
        st.text_input(
            "Name",
            max_chars=100,
            width=280,
            **bound("name", names[key], library.rename, is_typed=True),
        )
    if own := {each: name for each, name in names.items() if each not in EXAMPLES}:
        chosen = st.selectbox(
            "Delete an analysis",
            own,
            index=None,
            format_func=lambda each: own.get(each, ""),
            placeholder="Choose one",
            width=280,
            key=f"delete among {list(own)}",
        )
        if chosen in own:
            st.caption(f"{literal(own[chosen])} and its answers will be gone for good.")
            action("Delete", library.delete, chosen, type="primary", icon=":material/delete:")


def undo_and_redo() -> None:
    library = state.library()
    with st.container(key="history", horizontal=True, gap="small"):
        for name, steps in ("Undo", -1), ("Redo", 1):
            label = library.label_of_move(steps)
            action(
                name,
                library.move,
                steps,
                key=name,
                type="tertiary",
                icon=f":material/{name.lower()}:",
                help=literal(f"{name}: {label}") if label else f"Nothing to {name.lower()}",
                disabled=not label,
            )
