"""Predict page: a question, its answer, and the answer's chart and table."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from gpcore.analysis.answers.questions import Calibration
from gpcore.figures.answers import answer_figure, answer_table
from gpcore.figures.answers.printed import printed_table
from gpcore.tables import to_csv
from gpcore.tables.table import counted
from gpcore.ui import state, widgets
from gpcore.ui.component import chart
from gpcore.ui.downloads import download
from gpcore.ui.fit_view import points_along
from gpcore.ui.questions import QUESTIONS
from gpcore.ui.questions.raised import raised_by
from gpcore.ui.sections.kept import keep_button, kept_list, kept_questions, report_download
from gpcore.ui.text import literal


def ask(level: float) -> None:
    workspace = state.workspace()
    fit = workspace.fit
    offered = {each.title: each for each in QUESTIONS if each.suits(fit)}
    picture, side = st.columns([2.9, 1], gap="medium")
    with side:
        title = widgets.choice("Question", list(offered), "question", raised_by(fit)[0])
        question = offered[title]
        asked: dict[str, Any] = question.fields(fit) | {"level": level}
        kept = question.kept(asked)
        keep_button(kept)
        report_download()
    question.below(asked)
    answer = workspace.memo(f"answer {title}", (fit, kept), lambda: kept.answer(fit))
    with picture:
        st.success(literal(answer.sentence))
        figure = answer_figure(fit, answer, kept.drawn_along, points_along)
        chart("answer", figure, view=(title, asked))
        if (table := answer_table(fit, answer)) is not None:
            # In words, for an unknown's interval may be open at one end.
            shown = printed_table(fit, answer) if isinstance(answer, Calibration) else table
            widgets.table(shown, "The answer's numbers", 270, hide_index=True)
            _downloads({"Table": table} | question.files(answer))
    if count := len(kept_questions()):
        side.caption(f"The report has {counted(count, 'kept answer')}, listed below.")
        st.markdown("**Kept for the report**")
        kept_list()


def _downloads(frames: dict[str, pd.DataFrame]) -> None:
    with st.container(horizontal=True):
        for label, frame in frames.items():
            name = f"{label.lower().replace(' ', '_')}.csv"
            download(f"{label} as CSV", partial(to_csv, frame), name)
