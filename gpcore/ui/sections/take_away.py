"""Predict page: the report, the script and the saved analysis."""

from collections.abc import Callable

import streamlit as st

from gpcore.analysis.storage.script import script
from gpcore.figures.report import report
from gpcore.ui import sharing, state
from gpcore.ui.sections.ask import answers_asked


def take_away() -> None:
    workspace = state.workspace()
    fit, source, table, view = (
        workspace.fit,
        workspace.source,
        workspace.table,
        dict(workspace.view),
    )
    code = workspace.memo(
        "script", fit, lambda: script(fit, source.name, source.options, table.frame)
    )
    columns = iter(st.columns(3, border=True))

    def offer(title: str, text: str, content: Callable[[], str | bytes], file_name: str) -> None:
        with next(columns):
            st.download_button(
                title,
                content,
                file_name,
                icon=":material/download:",
                on_click="ignore",
                width="stretch",
            )
            st.caption(text)

    offer(
        "Report",
        "One HTML page that opens offline: the data notes, the model, charts, checks and answers.",
        lambda: report(fit, source.name, table.notes, answers_asked(fit, view)),
        "report.html",
    )
    offer(
        "Saved analysis",
        "The data, model and settings. Upload it to carry on, or open it with `gp.load`.",
        sharing.analysis_file(),
        f"analysis{sharing.SUFFIX}",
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
            + link * bool(source.example),
            width="stretch",
        )
        if content := source.content:
            st.download_button(
                "The data file",
                lambda: content,
                source.name,
                type="tertiary",
                icon=":material/download:",
                on_click="ignore",
            )
    st.code(code, height=330)
