"""Predict page: the report, the script and the saved analysis."""

from collections.abc import Callable

import streamlit as st

from gpcore.analysis.storage.script import script
from gpcore.figures.report import NOTES, TITLE, default_title, report_of
from gpcore.ui import state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.examples import EXAMPLES
from gpcore.ui.library import SUFFIX
from gpcore.ui.sections.kept import kept_list, kept_questions


def take_away() -> None:
    workspace = state.workspace()
    analysis, source = workspace.analysis, workspace.source
    calls = [(each.kind, dict(each.arguments)) for each in kept_questions() if each.is_well_formed]
    code = workspace.memo(
        "script",
        (analysis.fit, calls, workspace.is_found),
        lambda: script(analysis, calls, workspace.is_found),
    )
    columns = iter(st.columns(3, border=True))

    def offer(title: str, text: str, content: Callable[[], str | bytes], file_name: str) -> None:
        with next(columns):
            download(title, content, file_name, width="stretch")
            st.caption(text)

    offer(
        "Report",
        "The findings, your kept answers, checks and methods. It opens offline, and prints well.",
        lambda: report_of(analysis),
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
        "It reproduces this fit and your kept answers. Run it beside the data file.",
        lambda: code,
        "fit.py",
    )
    _report_contents()
    with st.container(horizontal=True, vertical_alignment="center"):
        link = " For example data, the address in the browser is a link to this very view."
        st.caption(
            "Every chart saves as PNG or SVG from its top right corner."
            + link * (workspace.key in EXAMPLES),
            width="stretch",
        )
        if content := source.content:
            download("The data file", lambda: content, source.name, type="tertiary")
    st.code(code, height=330 if code.count("\n") > 16 else "content")


def _report_contents() -> None:
    workspace = state.workspace()
    title, notes = (str(workspace.view.get(name) or "") for name in (TITLE, NOTES))
    left, right = st.columns([1, 2])
    left.text_input(
        "Title of the report",
        placeholder=default_title(workspace.fit),
        **widgets.setting(TITLE, title, is_typed=True),
    )
    right.text_area(
        "Notes under the title", height=68, **widgets.setting(NOTES, notes, is_typed=True)
    )
    if not kept_questions():
        st.caption("No answer is kept yet. Under Ask, keep those that the report should hold.")
    kept_list()
