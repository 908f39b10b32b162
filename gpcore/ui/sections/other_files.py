"""Predict page: the analysis applied to other files."""

import io
import zipfile
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from gpcore.batch.jobs import Batch, Outcome, shares_plotly, summary_of
from gpcore.batch.summary import FAILED
from gpcore.batch.template import Template
from gpcore.figures.plotly_js import PLOTLY_JS
from gpcore.tables import to_csv
from gpcore.ui import state, widgets
from gpcore.ui.downloads import download
from gpcore.ui.text import bullets


def other_files() -> None:
    workspace = state.workspace()
    analysis, left, right = workspace.analysis, *st.columns([2.6, 1], gap="medium")
    files = left.file_uploader(
        "Each file is read, filtered and fitted like this one, and asked the questions you kept.",
        accept_multiple_files=True,
        key=f"other files of {workspace.key}",
    )
    with right:
        afresh = widgets.switch("Search for each model afresh", "apply afresh")
        st.caption("For many files, use `gpcore run`.")
    if not files:
        return
    batch = Batch(Template.of(analysis), afresh=afresh)
    report = {name: value for name, value in analysis.view.items() if name.startswith("report ")}
    outcomes = workspace.memo(
        "other files",
        (analysis.fit, report, afresh, [each.file_id for each in files]),
        lambda: batch.outcomes(batch.jobs([(each.name, each.getvalue) for each in files])),
    )
    summary = summary_of(outcomes)
    _show(summary)
    with st.container(horizontal=True):
        download("Reports as ZIP", lambda: _zipped(outcomes), "reports.zip", type="primary")
        download("Summary as CSV", lambda: to_csv(summary), "summary.csv")


def _show(summary: pd.DataFrame) -> None:
    """Failures are told in full, since a cell would cut them short."""
    failed = summary[summary["status"] == FAILED]
    if reasons := [f"{row.file}: {row.reason}" for row in failed.itertuples()]:
        st.warning(f"{len(reasons):,} of {len(summary):,} failed:\n\n{bullets(reasons[:20])}")
    if "rows" in summary:
        rows = summary.dropna(subset="rows").drop(columns="report")
        widgets.table(rows, "A row for each file", 380, hide_index=True, placeholder="")


def _zipped(outcomes: Sequence[Outcome]) -> bytes:
    with zipfile.ZipFile(
        content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("summary.csv", to_csv(summary_of(outcomes)))
        for each in (each for each in outcomes if each.report):
            archive.writestr(each.row["report"], each.report)
        if shares_plotly(len(outcomes)):
            archive.write(PLOTLY_JS, PLOTLY_JS.name)
    return content.getvalue()
