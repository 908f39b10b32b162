"""Measure next: the ranges and steps of the inputs, and the limits on other responses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gpcore.analysis.data.rounds import round_column
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.experiments.grid import coming_dates, usual_step
from gpcore.tables import column_kind
from gpcore.ui import state, widgets
from gpcore.ui.text import literal
from gpcore.ui.values import column_range

type Ends = tuple[float | None, float | None]


def range_settings(name: str, low: float, high: float, step: float) -> dict[str, float]:
    """The view's settings that give an input this range and step."""
    return {f"bounds {name} From": low, f"bounds {name} To": high, f"step {name}": step}


def bounds_and_steps(count: int) -> tuple[dict[str, Sequence[Any]], dict[str, float]]:
    """Fields for each input. What is left as it opens, for dates, is left to `suggest`."""
    workspace = state.workspace()
    fit, bounds, steps = workspace.fit, dict[str, Sequence[Any]](), {}
    coming = workspace.memo("coming dates", count, lambda: coming_dates(fit, count))
    for position, scale in enumerate(fit.encoding.inputs):
        if scale.kind == "text":
            bounds[scale.name] = _categories(scale)
            continue
        is_time = position == fit.encoding.time and len(coming) > 0
        with st.container(horizontal=True, vertical_alignment="bottom"):
            opening = replace(scale, low=coming[0], high=coming[-1]) if is_time else scale
            ends = column_range(opening, "bounds", f"{scale.name}: ")
            if not is_time or ends != tuple(scale.values(coming[[0, -1]])):
                bounds[scale.name] = ends
            if scale.kind == "number":
                steps[scale.name] = _step(scale)
    st.caption("A step of 1 gives whole numbers, and 0 any value.")
    return bounds, steps


def _step(scale: Scale) -> float:
    workspace, name = state.workspace(), f"step {scale.name}"
    usual = workspace.memo(name, (), lambda: usual_step(workspace.fit, scale))
    step = float(widgets.stored_number(name, usual, 0, 1e99))
    field = widgets.setting(name, step, is_typed=True)
    st.number_input(
        literal(f"{scale.name}: Step"), 0.0, step=1.0, format="%.10g", width=160, **field
    )
    return step


def _categories(scale: Scale) -> Sequence[str]:
    return _some_of(literal(scale.name), scale.categories, f"bounds {scale.name}", "All") or (
        scale.categories
    )


def _some_of(label: str, options: Sequence[str], name: str, placeholder: str) -> list[str]:
    stored = state.workspace().view.get(name)
    chosen = [each for each in options if isinstance(stored, list) and each in stored]
    st.multiselect(label, options, placeholder=placeholder, **widgets.setting(name, chosen))
    return chosen


def other_responses() -> list[str]:
    """The columns of numbers that have no role."""
    workspace = state.workspace()
    frame = workspace.table.frame
    taken = *workspace.recipe.roles.columns, round_column(frame)
    return [n for n, column in frame.items() if n not in taken and column_kind(column) == "number"]


def limits(responses: list[str]) -> dict[str, Ends]:
    """Fields for the limits on those of `responses` that the user picks."""
    found = {}
    for name in _some_of("Responses to limit", responses, "limited", "Choose one or more"):
        with st.container(horizontal=True):
            ends = _end(name, "At least"), _end(name, "At most")
        if ends != (None, None):
            found[name] = ends
    return found


def _end(response: str, label: str) -> float | None:
    name = f"limited {response} {label}"
    stored = state.workspace().view.get(name)
    value = float(stored) if isinstance(stored, int | float) and abs(stored) < 1e100 else None
    st.number_input(
        literal(f"{response}: {label}"),
        format="%.10g",
        placeholder="No limit",
        width=190,
        **widgets.setting(name, value, is_typed=True),
    )
    return value
