"""Predict page: predictions on a range, past the end of a series, at typed values or for a file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.data.new_inputs import NewInputs, read_inputs, typed_inputs
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.horizon import horizon
from gpcore.analysis.fitted.predictions import (
    ADDED,
    added_columns,
    as_rates,
    input_range,
    predict_rows,
)
from gpcore.analysis.storage.document import InputsFile
from gpcore.analysis.views.groups import Grouping
from gpcore.analysis.views.periods import runs_in_time
from gpcore.figures.predictions import marked_figure, rows_figure, subject_marks
from gpcore.figures.scenes import fit_panel
from gpcore.tables import to_csv
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.controls import along_picker
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import (
    held_fields,
    held_groups,
    held_numbers,
    held_section,
    held_values,
    points_along,
)
from gpcore.ui.sections.whom import for_whom
from gpcore.ui.text import literal
from gpcore.ui.values import column_range

_ROWS_SHOWN = 500


def predictions(level: float) -> None:
    fit = state.workspace().fit
    sources: dict[str, Callable[[Scale], pd.DataFrame | NewInputs | None]] = {
        "A range": _range,
        "Forecast": _forecast,
        "Typed values": _typed,
        "A file": _file,
    }
    picture, side = st.columns([2.6, 1], gap="medium")
    with side:
        opening = "Forecast" if runs_in_time(fit) else None
        source = widgets.choice("Predict for", list(sources), "predict for", opening)
        is_line = source in ("A range", "Forecast")
        scale = fit.encoding.inputs[along_picker("predict along") if is_line else 0]
        given = sources[source](scale)
    rows, written = (given.values, given.written) if isinstance(given, NewInputs) else (given, None)
    if rows is None or rows.empty:
        names = ", ".join(map(literal, fit.dataset.x))
        picture.info(f"Give one row for each prediction, with a value for {names}.")
        return
    if (size := fit.dataset.roles.size) and size not in rows:
        with side:
            rows = rows.assign(**{size: _size(size)})
        written = None if written is None else written.assign(**{size: rows[size]})
    whom: dict[str, Any] = {}
    with side:
        if (subject := fit.encoding.subject) and subject.name not in rows:
            whom = for_whom(subject)
        if is_line:
            whom.pop(scale.name, None)
            held_fields([each for each in held_groups(scale) if each.name not in whom])
        else:  # The rows have all of their own inputs.
            whom = {name: value for name, value in whom.items() if name not in rows}
    rows = rows.assign(**whom)
    written = None if written is None else written.assign(**whom)
    with picture:
        key = fit, level, _digest(rows), written is None or _digest(written)
        values, results = state.workspace().memo(
            "predictions", key, lambda: _predicted(rows, written, level)
        )
        results_chart("predictions", values, "Predictions", level, scale if is_line else None, whom)
    if is_line:
        held_section(scale)
    if source != "Forecast" and (flagged := int((added_columns(results)["flag"] != "").sum())):
        side.caption(f"{flagged:,} of {len(results):,} rows have a flag; see the last column.")
    results_table(results, "predictions.csv", side)


def _digest(frame: pd.DataFrame) -> tuple:
    return list(frame), pd.util.hash_pandas_object(frame).to_numpy().tobytes()


def _predicted(
    rows: pd.DataFrame, written: pd.DataFrame | None, level: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The results beside the rows' values, to be drawn, and beside their cells as written."""
    results = predict_rows(state.workspace().fit, rows, level, written)
    return pd.concat([rows, results.iloc[:, -len(ADDED) :]], axis=1), results


def results_chart(
    key: str,
    results: pd.DataFrame,
    name: str,
    level: float,
    along: Scale | None,
    whom: dict[str, Any] | None = None,
    height: int = 340,
) -> None:
    """On the curve, where the rows lie along one input; otherwise row by row.

    `whom` holds the subject of all the rows, and any inputs that it settles.
    """
    fit = state.workspace().fit
    results = as_rates(fit, results)
    at, subject = held_values() | (whom or {}), fit.encoding.subject
    grouping, inputs = Grouping.of(fit.encoding), fit.encoding.inputs
    # With one input, or one and the colours, every row has its place on the chart.
    if along is None and len(inputs) == 1 + (grouping.coloured is not None):
        along = inputs[grouping.slices[0]]
        for scale in (inputs[i] for i in grouping.positions):
            known = results[scale.name][scale.numbers(results[scale.name]) >= 0]
            at[scale.name] = next(iter(known), at[scale.name])
    has_own_subjects = subject and subject.name in results and subject.name not in at
    if along is None or has_own_subjects:
        chart(key, rows_figure(results, fit.encoding.target, name, level, height), view="rows")
        return
    predicted = results[added_columns(results)["mean"].notna()]
    code = None
    if subject and at.pop(subject.name, None) is not None:
        code = int(fit.encoding.encode(results.head(1))[0, -1])
    panel = fit_panel(fit, along.name, at, level, predicted[along.name], points_along, True, code)
    if code is not None:
        panel.traces += subject_marks(fit, along, code)
    figure = marked_figure(fit, panel, along.name, predicted, name, height)
    chart(key, figure, view=panel.x["range"])


def results_table(results: pd.DataFrame, file_name: str, beside: Any) -> None:
    with beside:
        download("Download as CSV", lambda: to_csv(results), file_name, type="primary")
    widgets.table(results.head(_ROWS_SHOWN), "The results", 250, hide_index=True)
    shown = f"The first {_ROWS_SHOWN} rows are shown; the download has all. " * (
        len(results) > _ROWS_SHOWN
    )
    size = state.workspace().fit.dataset.roles.size
    unit = f" Each row is for a value of 1 in {size}." if size and size not in results else ""
    widgets.caption(
        f"{shown}The curve's limits are for the true average; a new reading's add the noise.{unit}"
    )


def _size(name: str) -> float:
    """The exposure or trials of every row."""
    dataset = state.workspace().fit.dataset
    label, key, typical = literal(name), f"predict size {name}", dataset.typical_size
    if dataset.roles.trials:
        return widgets.whole_number(label, key, int(typical), 1, 10**12)
    value = float(widgets.stored_number(key, typical))
    st.number_input(label, format="%g", **widgets.setting(key, value, is_typed=True))
    return value


def _range(scale: Scale) -> pd.DataFrame:
    with st.container(horizontal=True):
        start, stop = (None, None) if scale.kind == "text" else column_range(scale, "predict")
        count = widgets.whole_number("Points", "predict points", 25, 1, 100_000, width=116)
    return input_range(state.workspace().fit, scale.name, start, stop, count, held_values())


def _forecast(scale: Scale) -> pd.DataFrame:
    fit = state.workspace().fit
    steps = widgets.whole_number(
        "Steps ahead", "horizon", min(len(fit.dataset) // 10 + 1, 500), 1, 100_000
    )
    return horizon(fit, steps, scale.name, held_values())


def _typed(_: Scale) -> NewInputs | None:
    workspace = state.workspace()
    scales = workspace.fit.encoding.inputs
    example = "; ".join(
        _as_typed(scale, number) for scale, number in zip(scales, held_numbers(), strict=True)
    )
    order = "; ".join(scale.name for scale in scales)
    text = str(workspace.view.get(name := f"typed {order}", example))
    st.text_area(
        f"One row a line: {literal(order)}",
        height=150,
        **widgets.setting(name, text, is_typed=True),
    )
    if not text.strip():
        return None
    inputs = typed_inputs(workspace.fit.encoding, text, workspace.table)
    _show_notes(inputs, only_doubts=True)
    return inputs


def _as_typed(scale: Scale, number: float) -> str:
    """With the decimal mark of the fitted file."""
    text, mark = scale.text(number), state.workspace().table.options.get("decimal") or "."
    return text.replace(",", "").replace(".", mark) if scale.kind == "number" else text


def _file(_: Scale) -> NewInputs | None:
    workspace = state.workspace()
    file = workspace.document.new_inputs
    widgets.uploader(
        "A file of new inputs",
        lambda name, content: workspace.predict_for(InputsFile(name, content)),
    )
    if not file:
        return None
    widgets.caption(file.name)
    inputs = workspace.memo(
        "new table",
        file,
        lambda: read_inputs(
            workspace.fit.encoding, file.content, workspace.table, dict(file.options)
        ),
    )
    _show_notes(inputs, only_doubts=False, file=file)
    return inputs


def _show_notes(inputs: NewInputs, only_doubts: bool, file: InputsFile | None = None) -> None:
    for position, each in enumerate(inputs.assumptions):
        if each.ambiguous:
            st.warning(literal(each.text))
        elif not only_doubts:
            widgets.caption(each.text)
        if each.alternative and file:
            widgets.action(
                literal(each.alternative_label),
                state.workspace().predict_for,
                replace(file, options={**file.options, **each.alternative}),
                key=f"new note {position}",
            )
