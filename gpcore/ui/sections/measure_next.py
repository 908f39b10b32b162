"""Predict page: where to measure next."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from gpcore.analysis.answers.suggest import MOST_SUGGESTIONS, Goal, suggest
from gpcore.analysis.data.scale import Scale
from gpcore.ui import state, widgets
from gpcore.ui.sections.predictions import results_chart, results_table
from gpcore.ui.text import literal
from gpcore.ui.values import column_range

_GOALS: dict[str, Goal] = {
    "Find the maximum": "maximise",
    "Find the minimum": "minimise",
    "Learn the curve best": "learn",
}


def measure_next(level: float) -> None:
    workspace = state.workspace()
    fit = workspace.fit
    picture, side = st.columns([2.6, 1], gap="medium")
    with side:
        goal = _GOALS[widgets.choice("Goal", list(_GOALS), "goal")]
        count = widgets.whole_number("How many", "suggestions", 1, 1, MOST_SUGGESTIONS)
        with st.popover("Bounds", width="stretch", icon=":material/crop:"):
            bounds = {scale.name: _bounds(scale) for scale in fit.encoding.inputs}
        st.caption(
            "Where a measurement would shrink the band most, over the whole region."
            if goal == "learn"
            else "Where the expected improvement is greatest: promising, or too little known."
        )
    results = workspace.memo(
        "suggestions",
        (fit, goal, count, bounds, level),
        lambda: suggest(fit, goal, count, bounds, level=level),
    )
    with picture:
        results_chart("suggestions", results, "Suggestions", level, None)
    results_table(results, "suggestions.csv", side)


def _bounds(scale: Scale) -> Sequence[Any]:
    if scale.kind != "text":
        with st.container(horizontal=True):
            return column_range(scale, "bounds", f"{scale.name}: ")
    name = f"bounds {scale.name}"
    stored = state.workspace().view.get(name)
    allowed = [each for each in scale.categories if isinstance(stored, list) and each in stored]
    st.multiselect(
        literal(scale.name), scale.categories, placeholder="All", **widgets.setting(name, allowed)
    )
    return allowed or scale.categories
