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
<<<<<<< HEAD
from gpcore.ui.text import literal

_MOST_REASONS = 5
=======
from gpcore.ui.text import bullets
>>>>>>> main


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
<<<<<<< HEAD
    shown = summary.drop(columns="report", errors="ignore")
    widgets.table(shown, "A row for each file", 380, hide_index=True, placeholder="")
    for _, row in summary[summary["status"] == FAILED].head(_MOST_REASONS).iterrows():
        st.warning(literal(f"{row['file']}: {row['reason']}"))
=======
    _show(summary)
>>>>>>> main
    with st.container(horizontal=True):
        download("Reports as ZIP", lambda: _zipped(outcomes), "reports.zip", type="primary")
        download("Summary as CSV", lambda: to_csv(summary), "summary.csv")


def _show(summary: pd.DataFrame) -> None:
    """Failures in full, since a cell would cut them short; and numbers before sentences."""
    is_ok = summary["status"] == "ok"
    if failures := [f"{row.file}: {row.reason}" for row in summary[~is_ok].itertuples()]:
        st.warning(
            f"{len(failures):,} of {len(summary):,} could not be used:\n\n{bullets(failures[:20])}"
        )
    if is_ok.any():
        rows = summary[is_ok].drop(columns=["status", "reason", "report"], errors="ignore")
        first = ["file", *rows.select_dtypes("number")]
        rows = rows[[*first, *rows.columns.drop(first)]]
        widgets.table(rows, "A row for each file", 380, hide_index=True)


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
