"""How much do two groups, two settings or two periods differ?"""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.answers import questions
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.periods import two_periods
from gpcore.ui import widgets
from gpcore.ui.questions.question import Asked, Question, held_inputs, value_field
from gpcore.ui.text import literal

_OVERALL = "Nothing: one overall difference"


def _fields(fit: Fit) -> Asked:
    inputs, names = fit.encoding.inputs, list(fit.dataset.x)
    scale = next((each for each in inputs if each.kind == "text"), inputs[-1])
    if len(names) > 1:
        scale = inputs[names.index(widgets.choice("Compare", names, "compare by", scale.name))]
    first, second = _groups(scale) if scale.kind == "text" else _values_or_periods(fit, scale)
    others = [each for each in inputs if each is not scale]
    along = _OVERALL
    if lines := [each.name for each in others if each.kind != "text"]:
        along = widgets.choice("Along", [*lines, _OVERALL], "compare along")
    held = held_inputs(others)
    return {
        "first": held | {scale.name: first},
        "second": held | {scale.name: second},
        "along": None if along == _OVERALL else along,
    }


def _groups(scale: Scale) -> tuple[str, str]:
    """The second list lacks the first's choice, so the two are never the same."""
    columns = st.columns(2) if max(map(len, scale.categories)) < 8 else [st.container()] * 2
    with columns[0]:
        name = f"compare first {scale.name}"
        first = widgets.choice(literal(scale.name), scale.categories, name, scale.categories[1])
    with columns[1]:
        rest = [each for each in scale.categories if each != first]
        return first, widgets.choice("Against", rest, f"compare second {scale.name}")


def _values_or_periods(fit: Fit, scale: Scale) -> tuple[Any, Any]:
    kinds = ["Two values", "Two periods" if scale.kind == "date" else "Two ranges"]
    is_time = fit.encoding.time == fit.dataset.x.index(scale.name)
    kind = widgets.segments(
        "Between",
        kinds[:: -1 if is_time else 1],
        f"compare kind {scale.name}",
        label_visibility="collapsed",
    )
    if kind == kinds[0]:
        return (
            value_field(scale.name, scale, "compare first", scale.high),
            value_field("Against", scale, "compare second", scale.low),
        )
    earlier, later = two_periods(fit, scale)
    return _period(scale, "first", ("From", "To"), later), _period(
        scale, "second", ("Against, from", "Against, to"), earlier
    )


def _period(scale: Scale, name: str, labels: tuple[str, str], ends: np.ndarray) -> list[Any]:
    columns = [st.container()] * 2 if scale.kind == "date" else st.columns(2)
    values = []
    for column, label, end in zip(columns, labels, ends, strict=True):
        with column:
            values.append(value_field(label, scale, f"compare {name} {label}", float(end)))
    return sorted(values)


def _files(answer: questions.Difference) -> dict[str, pd.DataFrame]:
    return {} if answer.band is None else {"Band": answer.band}


DIFFERENCE = Question("How much do they differ?", _fields, questions.difference, files=_files)
