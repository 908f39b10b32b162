"""What a question consists of, and the fields that several share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from gpcore.analysis.answers.kept import KeptQuestion
from gpcore.analysis.answers.questions import Answer
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui import state, widgets
from gpcore.ui.fit_view import held_numbers
from gpcore.ui.values import column_value

type Asked = dict[str, Any]  # the arguments of an answer, as plain data that can be saved


@dataclass(frozen=True)
class Question:
    title: str
    fields: Callable[[Fit], Asked]  # draws the widgets beside the chart
    answer: Callable[..., Answer]  # a function of `gpcore.questions`
    suits: Callable[[Fit], bool] = lambda _: True
    below: Callable[[Asked], None] = lambda _: None  # draws any folded controls
    files: Callable[[Any], dict[str, pd.DataFrame]] = lambda _: {}  # further downloads, by label

    def kept(self, asked: Asked) -> KeptQuestion:
        """What was asked, as plain data."""
        arguments = dict(asked)
        return KeptQuestion(self.answer.__name__, arguments, arguments.pop("drawn_along", None))


def plain(value: Any) -> str | float:
    return str(value) if isinstance(value, str | np.datetime64) else float(value)


def value_field(label: str, scale: Scale, name: str, default: float) -> str | float:
    """Gives the column's own value."""
    number = column_value(label, scale, f"{name} {scale.kind} {scale.name}", default)
    return plain(scale.values(np.array([number]))[0])


def held_inputs(scales: Sequence[Scale]) -> Asked:
    """Values for those of `scales` that the user holds. An answer averages over the rest."""
    if not scales:
        return {}
    workspace = state.workspace()
    stored = workspace.view.get("ask holding")
    names = [each.name for each in scales]
    held = [name for name in names if isinstance(stored, list) and name in stored]
    st.multiselect(
        "Hold",
        names,
        placeholder="None: average over the rows",
        **widgets.setting("ask holding", held),
    )
    typical = dict(zip(workspace.fit.dataset.x, held_numbers(), strict=True))
    return {
        each.name: value_field(f"{each.name} at", each, "ask at", typical[each.name])
        for each in scales
        if each.name in held
    }
