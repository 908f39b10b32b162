"""The frame round every page. Streamlit runs this script on each interaction."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

import streamlit as st

from gpcore.errors import InputError
from gpcore.ui import busy, component, downloads, links, sessions, state
from gpcore.ui.live import send_sweeps
from gpcore.ui.notices import keeping_notices, notices
from gpcore.ui.paths import SITE, UI
from gpcore.ui.roles import roles_editor
from gpcore.ui.sidebar import sidebar, undo_and_redo
from gpcore.ui.text import literal

PAGES = {
    "Explore": [
        ("prior", "Prior", "airwave"),
        ("posterior", "Posterior", "timeline"),
        ("likelihood", "Marginal likelihood", "grid_on"),
    ],
    "Analyse": [
        ("data", "Data", "table"),
        ("models", "Models", "account_tree"),
        ("checks", "Checks", "fact_check"),
        ("predict", "Predict", "query_stats"),
    ],
    "Learn": [
        ("conditioning", "Conditioning", "gesture"),
        ("weights", "Weights to functions", "function"),
    ],
}


def _page(name: str, title: str, icon: str) -> st.Page:
    path = SITE / "pages" / f"{name}.py"
    return st.Page(path, title=title, icon=f":material/{icon}:", default=name == "posterior")


def _run() -> None:
    """In a function: the last run's globals outlive its session, and would hold on to its data."""
    st.set_page_config(layout="wide", page_icon="〰️", initial_sidebar_state=260)
    st.logo(UI / "web" / "logo.svg", size="large")
    st.html(UI / "web" / "style.css")
    pages = {group: [_page(*page) for page in members] for group, members in PAGES.items()}
    page = st.navigation(pages, expanded=True)
    st.set_page_config(page_title=f"{page.title} · gpcore")
    if st.session_state.get("page") != page.title:
        st.session_state["page"], state.actions().message = page.title, ""
    links.restore_on_arrival()
    library = state.library()
    st.session_state["sweeps"], is_searching = {}, False
    idle_work: list[Callable[[], None]] = []
    st.session_state["when idle"] = idle_work

    with busy.progress_shown(), ExitStack() as afterwards:
        line = st.container(key="roles-line")
        above, body = st.container(key="notices"), st.container()
        floating = st.container(key="floating")

        @cache
        def draw_frame() -> None:
            sidebar()
            with line:
                roles_editor()

        # The browser draws in the order of arrival, so the frame waits unless it has news.
        afterwards.callback(draw_frame)
        afterwards.callback(library.keep)
        try:
            state.actions().run(first=library.catch_up)
            library.keep()
            if st.session_state.get("frame for") != (version := library.workspace.data_version):
                st.session_state["frame for"] = version
                draw_frame()
                with floating:  # A reload need not wait for the first fit to find this analysis.
                    component.address("early", links.query(library.workspace))
            is_searching = busy.await_first_fit()
            with above:
                notices()
            with body:
                page.run()
        except InputError as error:
            body.error(literal(error), icon=":material/error:")
        except busy.Abandoned:
            body.info("Stopped before the page was complete.")
            body.button("Continue")

    with st.container(key="fixed"):
        undo_and_redo()
        component.address(page.title, links.query(library.workspace), downloads.tokens_to_fetch())
        busy.search_status(is_searching)
    with above:
        keeping_notices()
    if not is_searching:  # They would be outdated by the next fit, and would slow the search.
        send_sweeps()
    if st.session_state.get("widgets for") != library.workspace.data_version:
        st.session_state["widgets for"] = library.workspace.data_version
        sessions.forget_old_widgets()
    del st.session_state["when idle"]
    for work in () if is_searching else idle_work:
        work()


_run()
