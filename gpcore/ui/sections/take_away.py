"""Predict page: the report, the script and the saved analysis."""

from collections.abc import Callable

import streamlit as st

from gpcore.analysis.storage.script import script
from gpcore.figures.report import report
from gpcore.ui import state
from gpcore.ui.downloads import download
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.library import SUFFIX
from gpcore.ui.questions import answers_asked


def take_away() -> None:
    workspace = state.workspace()
    analysis, source = workspace.analysis, workspace.source
    code = workspace.memo("script", analysis.fit, lambda: script(analysis))
    columns = iter(st.columns(3, border=True))

    def offer(title: str, text: str, content: Callable[[], str | bytes], file_name: str) -> None:
        with next(columns):
            download(title, content, file_name, width="stretch")
            st.caption(text)

    offer(
        "Report",
        "One HTML page that opens offline: the data notes, the model, charts, checks and answers.",
        lambda: report(analysis, answers_asked(analysis.fit, analysis.view)),
        "report.html",
    )
    offer(
        "Saved analysis",
        "The data, model and settings. Upload it to carry on, or open it with `gp.load`.",
        analysis.to_bytes,
        f"analysis{SUFFIX}",
    )
    offer(
        "Python script",
        "It reproduces this fit. Run it beside the data file.",
        lambda: code,
        "fit.py",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        link = " For example data, the address in the browser is a link to this very view."
        st.caption(
            "Every chart saves as PNG or SVG from its top right corner."
            + link * (workspace.key in EXAMPLES),
            width="stretch",
        )
        if content := source.content:
            download("The data file", lambda: content, source.name, type="tertiary")
    st.code(code, height=330)
