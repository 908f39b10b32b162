"""Questions about one curve: its peak, trough, slope, crossing and average."""

from typing import Any

import streamlit as st

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui import state
from gpcore.ui.controls import along_picker
from gpcore.ui.fit_view import held_fields, held_groups, held_section, held_values
from gpcore.ui.questions.question import Asked, Question, plain
from gpcore.ui.values import column_range, column_value


def _line_fields(fit: Fit) -> Asked:
    scale = fit.encoding.inputs[along_picker("ask along")]
    with st.container(horizontal=True):
        between = [plain(end) for end in column_range(scale, "ask")]
    held_fields(held_groups(scale))
    at = {name: plain(value) for name, value in held_values().items()}
    return {"along": scale.name, "between": between, "at": at}


def _limit_fields(fit: Fit) -> Asked:
    asked, target = _line_fields(fit), fit.encoding.target
    middle = float(target.text((target.low + target.high) / 2).replace(",", ""))
    limit = column_value(f"Limit on {target.label}", target, f"limit of {target.name}", middle)
    return asked | {"limit": limit}


def _held(asked: Asked) -> None:
    fit = state.workspace().fit
    held_section(fit.encoding.inputs[fit.dataset.x.index(asked["along"])])


def _along_one(title: str, answer: Any, fields: Any = _line_fields) -> Question:
    return Question(title, fields, answer, lambda fit: bool(fit.encoding.numeric), _held)


def _over_all(title: str, trough: bool) -> Question:
    def fields(fit: Fit) -> Asked:
        if fit.encoding.coordinates:  # It is drawn on the map.
            return {"trough": trough}
        return {"trough": trough, "drawn_along": fit.dataset.x[along_picker("ask along")]}

    return Question(title, fields, questions.overall_peak, lambda fit: len(fit.dataset.x) > 1)


PEAK = _along_one("Where is the peak?", questions.peak)
TROUGH = _along_one(
    "Where is the trough?", questions.peak, lambda fit: _line_fields(fit) | {"trough": True}
)
SLOPE = _along_one("How steep is it?", questions.slope)
LIMIT = _along_one("Is it above a limit?", questions.threshold, _limit_fields)
ALONG_ONE = (
    PEAK,
    TROUGH,
    SLOPE,
    LIMIT,
    _along_one("What is the average?", questions.average),
)
OVER_ALL = _over_all("Peak over all inputs", False), _over_all("Trough over all inputs", True)
