"""Data page: several columns of one measurement, fitted as groups."""

import streamlit as st

from gpcore.tables import column_kind, date_part_columns
from gpcore.ui import state
from gpcore.ui.widgets import bound

TITLE = "Stack columns as groups"


def _stacked() -> list[str]:
    return list(state.workspace().recipe.reading.get("stack", []))


def _choices() -> list[str]:
    """The file's numeric columns, but for those that have another job."""
    workspace = state.workspace()
    table, roles = workspace.table, workspace.recipe.roles

    def spare() -> list[str]:
        taken = {roles.x[0], roles.subject, *roles.groups, *roles.extras, *table.stacked}
        taken.update(date_part_columns(table.frame.head(1000)))
        columns = table.frame.items()
        return [
            name for name, each in columns if name not in taken and column_kind(each) == "number"
        ]

    return _stacked() + workspace.memo("stackable columns", roles, spare)


def is_offered() -> bool:
    workspace = state.workspace()
    is_file_alone = workspace.source.content is not None and not workspace.recipe.rounds
    return is_file_alone and len(_choices()) > 1


def stack_picker() -> None:
    def held() -> dict[str, list[str]]:
        """A lone column waits here for a second."""
        return state.workspace().scratch("lone column to stack", ())

    def change(names: list[str]) -> str:
        remark = state.library().stack(names if len(names) > 1 else [])
        held()["names"] = names if len(names) == 1 else []
        return remark

    choices = _choices()
    chosen = _stacked() or [name for name in held().get("names", []) if name in choices]
    st.multiselect(
        "Columns of one measurement",
        choices,
        placeholder="Choose two or more, such as wells or sensors",
        help="They become one target, with a group for each column.",
        **bound("stack", chosen, change),
    )
