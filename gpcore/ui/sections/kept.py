"""Predict page: the answers that are kept for the report, and the report's download."""

import json
from functools import partial

import streamlit as st

from gpcore.analysis.answers.kept import KeptQuestion, as_setting, kept_in
from gpcore.errors import InputError
from gpcore.figures.report import report_of
from gpcore.ui import state
from gpcore.ui.downloads import download
from gpcore.ui.text import literal

_WANTED = "wants to keep the answer"


def kept_questions() -> list[KeptQuestion]:
    workspace = state.workspace()
    return kept_in(workspace.view, workspace.fit.dataset.y)


def _store(kept: list[KeptQuestion]) -> None:
    workspace = state.workspace()
    workspace.view.update(as_setting(kept, workspace.fit.dataset.y))


def _remove(question: KeptQuestion) -> None:
    _store([each for each in kept_questions() if each != question])


def _move(question: KeptQuestion, steps: int) -> None:
    if question in (kept := kept_questions()):
        at = kept.index(question)
        kept.insert(max(at + steps, 0), kept.pop(at))
        _store(kept)


def keep_button(question: KeptQuestion) -> None:
    """The click only asks. The run keeps what is then asked, for a field may have just changed."""
    session, kept = st.session_state, kept_questions()
    if session.pop(_WANTED, False) and question not in kept:
        _store(kept := [*kept, question])
    st.button(
        "Keep for the report",
        on_click=session.update,
        args=({_WANTED: True},),
        icon=":material/check:" if question in kept else ":material/push_pin:",
        type="secondary" if question in kept else "primary",
        width="stretch",
    )


def report_download(width: str = "stretch") -> None:
    workspace = state.workspace()
    download("Report", lambda: report_of(workspace.analysis), "report.html", width=width)


def _sentence(question: KeptQuestion) -> str:
    workspace = state.workspace()
    known, key = workspace.scratch("kept answers", workspace.fit), json.dumps(question.to_record())
    if key not in known:
        try:
            known[key] = question.answer(workspace.fit).sentence
        except InputError as error:
            known[key] = f"This fit cannot answer a kept question. {error}"
    return known[key]


def kept_list() -> None:
    kept = kept_questions()
    for at, question in enumerate(kept):
        text, side = st.container(border=True).columns([2.6, 1], vertical_alignment="center")
        text.markdown(f"**{at + 1}.** {literal(_sentence(question))}")
        with side, st.container(horizontal=True, horizontal_alignment="right"):
            buttons = (
                ("Up", "arrow_upward", partial(_move, question, -1), at == 0),
                ("Down", "arrow_downward", partial(_move, question, 1), at == len(kept) - 1),
                ("Remove", "close", partial(_remove, question), False),
            )
            for label, icon, act, is_off in buttons:
                st.button(
                    label,
                    f"kept {label} {at}",
                    on_click=act,
                    icon=f":material/{icon}:",
                    type="tertiary",
                    disabled=is_off,
                )
