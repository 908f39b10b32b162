"""Predict page: questions about the curve."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.errors import InputError
from gpcore.figures.answers import answer_figure
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.controls import along_picker
from gpcore.ui.fit_view import held_controls, held_values, points_along
from gpcore.ui.text import literal
from gpcore.ui.values import column_range, column_value

_LIMIT = "Is it above a limit?"
_ALONG_ONE: dict[str, Callable[..., questions.Answer]] = {
    "Where is the peak?": questions.peak,
    "Where is the trough?": partial(questions.peak, trough=True),
    "How steep is it?": questions.slope,
    _LIMIT: questions.threshold,
    "What is the average?": questions.average,
}
_OVER_ALL = {"Peak over all inputs": False, "Trough over all inputs": True}


def ask(level: float) -> None:
    workspace = state.workspace()
    fit, target = workspace.fit, workspace.fit.encoding.target
    has_several = len(fit.dataset.x) > 1
    picture, side = st.columns([2.9, 1], gap="medium")
    with side:
        kind = widgets.choice(
            "Question", [*_ALONG_ONE, *(_OVER_ALL if has_several else ())], "question"
        )
        scale = fit.encoding.inputs[along_picker("ask along")]
        asked: dict[str, Any] = {"along": scale.name, "level": level}
        if kind in _ALONG_ONE and scale.kind != "text":
            with st.container(horizontal=True):
                asked["between"] = [_plain(end) for end in column_range(scale, "ask")]
            asked["at"] = {name: _plain(value) for name, value in held_values().items()}
        if kind == _LIMIT:
            middle = float(target.text((target.low + target.high) / 2).replace(",", ""))
            asked["limit"] = column_value(
                f"Limit on {target.label}", target, f"limit of {target.name}", middle
            )
        st.caption("The last answer to each question goes into the report.")
    answer = workspace.memo(f"answer {kind}", (fit, asked), lambda: _answer(fit, kind, asked))
    workspace.view[f"asked {kind} of {target.name}"] = asked
    with picture:
        st.success(literal(answer.sentence))
        chart(
            "answer",
            answer_figure(fit, answer, scale.name, points_along(scale)),
            view=(kind, asked),
        )
    if has_several and kind in _ALONG_ONE:
        widgets.sections({"Held values": held_controls})


def _plain(value: Any) -> str | float:
    return str(value) if isinstance(value, str | np.datetime64) else float(value)


def _answer(fit: Fit, kind: str, asked: dict[str, Any]) -> questions.Answer:
    if kind in _OVER_ALL:
        return questions.overall_peak(fit, _OVER_ALL[kind], level=asked["level"])
    return _ALONG_ONE[kind](fit, **asked)


def answers_asked(fit: Fit, view: Mapping[str, Any]) -> list[tuple[str, questions.Answer]]:
    """The questions in `view`, answered afresh from `fit`; each with its input."""
    found = []
    for kind in (*_ALONG_ONE, *_OVER_ALL):
        # A question from a damaged link or file is left out, rather than the whole report lost.
        with suppress(InputError, LookupError, TypeError):
            asked = view[f"asked {kind} of {fit.dataset.y}"]
            found.append((asked["along"], _answer(fit, kind, asked)))
    return found
