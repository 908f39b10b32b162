"""Data page: how a file was read, and the overrides."""

from functools import partial
from typing import Any, get_args

import streamlit as st

from gpcore.tables import Table, column_kind, sheets_in
from gpcore.tables.options import DATE_ORDERS, FORGET_COLUMNS
from gpcore.tables.table import Kind
from gpcore.ui import state
from gpcore.ui.library import Attempt
from gpcore.ui.notices import is_in_doubt, other_reading
from gpcore.ui.text import literal
from gpcore.ui.widgets import action, bound, choice

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac-roman": "Old Mac",
    "shift_jis": "Japanese",
    "euc-kr": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}
_HELP = {
    "separator": "Choose one, or type any other character.",
    "decimal": "It settles numbers such as 1,234. One such as 12,5 has only one reading.",
    "date_order": "It settles dates such as 01/02/2024.",
}
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"},
    ),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "encoding": ("Encoding", _ENCODINGS),
    "date_order": ("Date order", {order: order for order in DATE_ORDERS}),
}


def assumptions(attempt: Attempt, table: Table) -> None:
    with st.container(gap="xsmall"):
        for position, assumption in enumerate(table.assumptions):
            with st.container(
                horizontal=True, vertical_alignment="center", key=f"doubt-listed-{position}"
            ):
                icon = (
                    ":orange[:material/help:]"
                    if is_in_doubt(assumption)
                    else ":gray[:material/check:]"
                )
                st.markdown(f"{icon} {literal(assumption.text)}", width="stretch")
                other_reading(attempt, assumption, f"note {position}")


def _override(attempt: Attempt, option: str, value: object) -> str:
    renames_columns = option in ("separator", "header_row", "encoding", "sheet")
    forgotten = dict.fromkeys(attempt.options) if option == "sheet" else FORGET_COLUMNS
    return state.library().read(attempt, (forgotten if renames_columns else {}) | {option: value})


def sheet_picker(attempt: Attempt) -> None:
    table, content = attempt.table, attempt.content
    sheets = table.sheets if table else sheets_in(content or b"")
    if len(sheets) > 1 and content:
        sheet = (table.options if table else attempt.options).get("sheet")
        change = partial(_override, attempt, "sheet")
        st.selectbox("Sheet", sheets, index=None, **bound("sheet", sheet, change))


def overrides(attempt: Attempt) -> None:
    table = attempt.table
    used = {**(table.options if table else {}), **attempt.options}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, (label, names) in _CHOICES.items():
            value = used.get(option)
            names = names if value is None else {value: str(value)} | names
            change = partial(_override, attempt, option)
            st.selectbox(
                label,
                names,
                index=None,
                format_func=partial(_named, names),
                placeholder="automatic",
                width=170,
                help=_HELP.get(option),
                accept_new_options=option in ("separator", "encoding"),
                **bound(f"reading {option}", value, change),
            )
        st.number_input(
            "Header line (0: none)",
            min_value=0,
            placeholder="automatic",
            width=150,
            **bound(
                "reading header",
                used.get("header_row"),
                partial(_override, attempt, "header_row"),
                is_typed=True,
            ),
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table is not None and len(table.frame.columns):
            _type_override(attempt, table)
        if attempt.options:
            action(
                "Undo all overrides",
                state.library().read,
                attempt,
                dict.fromkeys(attempt.options),
            )


def _named(names: dict[Any, str], value: object) -> str:
    return names.get(value, str(value))


def _type_override(attempt: Attempt, table: Table) -> None:
    # Types are settled before stacking, so the columns that it makes have none to change.
    names = [name for name in table.frame if name not in table.stacked]
    if not names:
        return
    name = choice("Column", names, "open.column", width=315)

    def change(kind: str) -> str:
        return _override(
            attempt, "column_types", attempt.options.get("column_types", {}) | {name: kind}
        )

    st.selectbox(
        "Its type",
        get_args(Kind),
        width=150,
        **bound("column type", column_kind(table.frame[name]), change),
    )
