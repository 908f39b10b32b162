"""A table to type into. Its cells are a setting of the view, so they outlast a reload."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.experiments.sheet import Cells, as_cells, as_sheet
from gpcore.tables import column_kind
from gpcore.ui import state, widgets

_ROW_HEIGHT, _ROWS_IN_SIGHT = 30, 12


def stored_cells(name: str) -> Cells | None:
    """What has been typed, if anything. It may come from a link or a file, so it is checked."""
    cells = state.workspace().view.get(name)
    if not isinstance(cells, dict) or not all(isinstance(each, list) for each in cells.values()):
        return None
    lengths = {len(each) for each in cells.values()}
    values = (value for each in cells.values() for value in each)
    is_plain = all(value is None or isinstance(value, str | int | float) for value in values)
    return cells if is_plain and len(lengths) == 1 and 0 not in lengths else None


def sheet(
    name: str,
    frame: pd.DataFrame,
    alt: str,
    looks: Mapping[str, Any] | None = None,
    computed: pd.DataFrame | None = None,
    is_locked: bool = False,
    **look: Any,
) -> None:
    """The first edit stores all of `frame` as the setting `name`. `computed` is only shown."""
    session, cells = st.session_state, as_cells(frame)
    widget = session.setdefault(f"sheet {name}", {"generation": 0, "cells": cells})
    # The browser lays its edits over whatever it is sent, so other cells need a new widget.
    if widget["cells"] != cells:
        widget = session[f"sheet {name}"] = {"generation": widget["generation"] + 1, "cells": cells}
    key = f"{name} {widget['generation']}"

    def changed() -> None:
        edited = {column: list(values) for column, values in widget["cells"].items()}
        for row, changes in session[key]["edited_rows"].items():
            for column in changes.keys() & edited.keys():
                edited[column][int(row)] = changes[column]
        widget["cells"] = as_cells(as_sheet(edited, kinds))
        widgets.remember(name, widget["cells"])

    kinds = {column: column_kind(values) for column, values in frame.items()}
    computed = frame[[]] if computed is None else computed
    numbers = st.column_config.NumberColumn(format="%.10g")
    st.data_editor(
        pd.concat([frame, computed], axis=1),
        key=key,
        on_change=changed,
        alt=alt,
        hide_index=True,
        placeholder="",
        row_height=_ROW_HEIGHT,
        height=37 + _ROW_HEIGHT * min(len(frame), _ROWS_IN_SIGHT),
        disabled=is_locked or list(computed),
        column_config={n: numbers for n, kind in kinds.items() if kind == "number"}
        | {**(looks or {})},
        **look,
    )
