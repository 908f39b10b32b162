"""Was my file read correctly, and which rows do I use?"""

from dataclasses import replace

import streamlit as st

from gpcore.analysis.views.groups import Grouping
from gpcore.figures.cloud import scatter_figure
from gpcore.figures.logarithmic import Logs
from gpcore.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from gpcore.ui import controls, state, widgets
from gpcore.ui.component import chart
from gpcore.ui.fit_view import points_along
from gpcore.ui.library import Attempt
from gpcore.ui.paths import SITE
from gpcore.ui.sections import changes, kind_of_reading, reading, rows, stacking
from gpcore.ui.text import literal

PREVIEW_ROWS = 200

library = state.library()
workspace, rejected = library.workspace, library.rejected


def preview(attempt: Attempt) -> None:
    reading.sheet_picker(attempt)
    if (table := attempt.table) is not None:
        reading.assumptions(attempt, table)
    if rejected:
        reading.overrides(attempt)
    elif attempt.content:
        widgets.sections({"Read it differently": lambda: reading.overrides(attempt)})
    if table is not None:
        first, summary = st.columns(2, gap="medium")
        head = table.frame.head(PREVIEW_ROWS)
        with first:
            widgets.table(head.set_axis(head.index + 1), "The first rows", 320)
        with summary:
            described = workspace.memo("summary", table, table.summary)
            widgets.table(described, "Each column's type and range", 320, hide_index=True)


def scatter() -> None:
    canvas = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        position = controls.along_picker("scatter along", "Across", ("number", "date", "text"))
        if st.button("See the fit", type="primary", icon=":material/timeline:"):
            st.switch_page(SITE / "pages" / "posterior.py")
        paste()
    with canvas:
        encoding = workspace.fit.encoding
        scale = encoding.inputs[position]
        facet, logs = (
            replace(Grouping.of(encoding), panelled=None).facets()[0],
            Logs.of(encoding, scale),
        )
        points = points_along(scale, facet, logs=logs)
        chart(
            "scatter",
            scatter_figure(scale, encoding.target, points, facet, logs),
            view=(position, logs),
        )


def paste() -> None:
    with (
        st.popover("Paste other data", icon=":material/content_paste:"),
        st.form("paste", border=False),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", width=400)
        st.form_submit_button(
            "Use these",
            on_click=lambda: state.later(
                library.upload, "pasted.txt", st.session_state["pasted"].encode()
            ),
        )


if rejected:
    widgets.heading("Data", f"**{literal(rejected.name)}** could not be used as it was read.")
    if not state.actions().message:
        st.warning(literal(rejected.fault))
    preview(rejected)
    with st.container(horizontal=True):
        back = f"Go back to {literal(workspace.source.name)}"
        widgets.action(back, setattr, library, "rejected", None)
        paste()
else:
    count, width = workspace.table.frame.shape
    widgets.heading(
        "Data",
        f"**{literal(workspace.source.name)}** has {count:,} rows and {width:,} columns. "
        "Check how it was read. To fit other columns, click the line at the top.",
    )
    scatter()
    widgets.sections({kind_of_reading.TITLE: kind_of_reading.kind_of_reading})
    if changes.is_offered():
        widgets.sections({changes.TITLE: changes.changes_picker})
    if stacking.is_offered():
        widgets.sections({stacking.TITLE: stacking.stack_picker})
    st.subheader("How it was read", anchor=False)
    preview(library.reading)
    widgets.sections({"Filter the rows": rows.row_filter, "Rows left out": rows.left_out_rows})
st.caption(
    f"A file may hold {MAX_BYTES / 1e6:,.0f} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns; "
    f"a workbook may unpack to {MAX_UNPACKED_BYTES / 1e6:,.0f} MB."
)
