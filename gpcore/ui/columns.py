"""The choice of columns, for the target, the inputs, groups and subjects."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from gpcore.analysis.data.dataset import DIRECTIONS
from gpcore.analysis.data.outcomes import are_limit_marks, two_words
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.views.groups import MOST_COLOURS
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound

_MOST_CODES = 30  # whole numbers that are offered as groups
_SAMPLE = 50_000  # rows from which a column's possible roles are judged


def _numeric_columns() -> list[str]:
    workspace = state.workspace()
    frame = workspace.table.frame
    return workspace.memo(
        "numeric columns",
        (),
        lambda: [name for name in frame if column_kind(frame[name]) == "number"],
    )


def target_picker() -> None:
    workspace = state.workspace()
    frame, chosen = workspace.table.frame, workspace.recipe.roles

    def targets() -> list[str]:
        texts = [name for name in frame if column_kind(frame[name]) == "text"]
        two_valued = [n for n in texts if two_words(frame[n]) and not are_limit_marks(frame[n])]
        return [name for name in frame if name in (*_numeric_columns(), *two_valued, chosen.y)]

    def change(y: str) -> str:
        return workspace.revise("Target", lambda old: old.with_target(y, workspace.table.frame))

    st.selectbox(
        "Target (y)",
        workspace.memo("targets", (), targets),
        **bound("y", chosen.y, change),
    )


def _choose_inputs(x: list[str]) -> str:
    workspace = state.workspace()
    return workspace.revise("Inputs", lambda old: old.with_inputs(x, workspace.table.frame))


def input_picker() -> None:
    workspace = state.workspace()
    chosen = workspace.recipe.roles

    def change(x: str) -> str:
        return _choose_inputs([x, *workspace.recipe.roles.x[1:]])

    st.selectbox("Input (x)", list(workspace.table.frame), **bound("x", chosen.x[0], change))


def more_inputs_picker() -> None:
    workspace = state.workspace()
    chosen = workspace.recipe.roles
    taken = (chosen.x[0], chosen.y, *workspace.fit.dataset.roles.extras)

    def change(more: list[str]) -> str:
        return _choose_inputs([workspace.recipe.roles.x[0], *more])

    st.multiselect(
        "More inputs",
        [name for name in workspace.table.frame if name not in taken],
        placeholder="None",
        **bound("more", list(chosen.x[1:]), change),
    )


def direction_picker() -> None:
    """There is no widget unless there is one input of numbers, besides groups."""
    workspace = state.workspace()
    chosen, encoding = workspace.recipe.roles.monotone, workspace.fit.encoding

    def change(direction: str | None) -> str:
        return workspace.revise("Direction", lambda old: old.with_roles(monotone=direction))

    if chosen or [encoding.inputs[i].kind for i in encoding.numeric] == ["number"]:
        st.selectbox(
            "The curve is known to be",
            list(DIRECTIONS),
            index=None,
            placeholder="Any shape",
            help="Only if it cannot turn back, as in an assay. Press × for any shape.",
            **bound("monotone", chosen, change),
        )


def _label_count(name: str) -> int:
    """How many values a column has, if they are texts or whole numbers that repeat; else 0."""
    workspace = state.workspace()

    def count() -> int:
        column = workspace.table.frame[name]
        if len(column) > _SAMPLE:  # Both ends, since a sorted table starts with one group only.
            column = pd.concat([column.head(_SAMPLE // 2), column.tail(_SAMPLE // 2)])
        values, kind = column.dropna(), column_kind(column)
        if kind == "date" or (kind == "number" and (values.astype(float) % 1).any()):
            return 0
        distinct = values.nunique()
        return distinct if 1 < distinct <= len(values) / 1.5 else 0

    return workspace.memo(f"labels in {name}", (), count)


def subject_picker() -> None:
    """There is no widget if no column could name subjects."""
    workspace = state.workspace()
    chosen = workspace.recipe.roles
    taken = chosen.x[0], chosen.y, *chosen.extras
    names = [
        name
        for name in workspace.table.frame
        if name == chosen.subject or (name not in taken and _label_count(name) > 2)
    ]

    def with_subject(name: str | None, old: Recipe) -> Recipe:
        roles = old.roles.with_inputs(tuple(each for each in old.roles.x if each != name))
        return replace(old, roles=replace(roles, subject=name))

    if names:
        st.selectbox(
            "Subject",
            names,
            index=None,
            placeholder="None",
            help="The column that names the patient, batch or site that gave several readings. "
            "Press × to have none.",
            **bound(
                "subject",
                chosen.subject,
                lambda name: workspace.revise("Subject", partial(with_subject, name)),
            ),
        )


def group_switches() -> None:
    """One for each input whose whole numbers could be the codes of groups."""
    workspace = state.workspace()
    chosen, encoding = workspace.recipe.roles, workspace.fit.encoding
    # The only input of numbers is what the groups' curves run along.
    axis = encoding.inputs[encoding.numeric[0]].name if len(encoding.numeric) == 1 else None

    def is_offered(name: str) -> bool:
        most = _MOST_CODES if name != axis else MOST_COLOURS
        return name in _numeric_columns() and 0 < _label_count(name) <= most

    for name in chosen.x:
        if name in chosen.groups or is_offered(name):
            st.checkbox(
                f"{literal(name)} is a group",
                help="Its numbers are only codes, with no order or distance.",
                **bound(f"group {name}", name in chosen.groups, partial(_set_group, name)),
            )


def _set_group(name: str, is_group: bool) -> str:
    workspace = state.workspace()
    has_changes = any(each.scale.name == name for each in workspace.fit.changes)

    def change(old: Recipe) -> Recipe:
        """Categories have no transform, no direction and no place for a change."""
        groups = (n for n in old.roles.x if (is_group if n == name else n in old.roles.groups))
        return replace(
            old.with_roles(groups=tuple(groups), monotone=None),
            transforms={n: each for n, each in old.transforms.items() if n != name},
            changes=None if has_changes else old.changes,
        )

    return workspace.revise("Groups", change)
