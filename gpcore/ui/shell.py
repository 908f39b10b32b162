"""The frame round every page. Streamlit runs this script on each interaction."""

import gc
from contextlib import ExitStack
from functools import cache

import streamlit as st

from gpcore.errors import InputError
from gpcore.ui import busy, sharing, state
from gpcore.ui.live import send_sweeps
from gpcore.ui.notices import notices
from gpcore.ui.paths import SITE, UI
from gpcore.ui.sidebar import sidebar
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


@st.cache_resource
def _freeze_imports() -> None:
    """Streamlit collects garbage after every run; this spares it all that the imports made."""
    gc.freeze()


def _page(name: str, title: str, icon: str) -> st.Page:
    path = SITE / "pages" / f"{name}.py"
    return st.Page(path, title=title, icon=f":material/{icon}:", default=name == "posterior")


_freeze_imports()
st.set_page_config(layout="wide", page_icon="〰️", initial_sidebar_state=260)
st.html(UI / "web" / "style.css")
pages = {group: [_page(*page) for page in members] for group, members in PAGES.items()}
page = st.navigation(pages, expanded=True)
if st.session_state.get("page") != page.title:
    st.session_state["page"], state.actions().message = page.title, ""
sharing.restore_on_arrival()
st.session_state["sweeps"], is_searching = {}, False

with busy.progress_shown(), ExitStack() as afterwards:
    above, body = st.container(key="notices"), st.container()
    draw_sidebar = cache(sidebar)
    # The browser draws in the order of arrival, so the sidebar waits unless it has news.
    afterwards.callback(draw_sidebar)
    try:
        state.actions().run()
        if st.session_state.get("sidebar for") != (version := state.workspace().data_version):
            st.session_state["sidebar for"] = version
            draw_sidebar()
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

sharing.write_link()
with st.container(key="floating"):
    busy.search_status(is_searching)
if not is_searching:  # They would be outdated by the next fit, and would slow the search.
    send_sweeps()
