"""Which x gave these readings?"""

import streamlit as st

from gpcore.analysis.answers import questions
from gpcore.analysis.data.unknowns import typed_unknowns, unknowns_text
from gpcore.analysis.fitted.fit import Fit
from gpcore.likelihoods import Bernoulli
from gpcore.ui import state, widgets
from gpcore.ui.fit_view import held_fields, held_groups, held_values
from gpcore.ui.questions.question import Asked, Question, plain
from gpcore.ui.text import literal

_NEW = "A new one"


def _suits(fit: Fit) -> bool:
    kinds = [each.kind for each in fit.encoding.inputs if each.kind != "text"]
    return kinds == ["number"] and fit.encoding.family is not Bernoulli


def _fields(fit: Fit) -> Asked:
    workspace, y, scale = (
        state.workspace(),
        fit.dataset.y,
        fit.encoding.inputs[fit.encoding.numeric[0]],
    )
    decimal, setting = workspace.table.options.get("decimal") or ".", f"unknowns of {y}"
    example = f"sample 1: {fit.dataset.values.mean():.3g}".replace(".", decimal)
    text = str(workspace.view.get(setting, example))
    st.text_area(
        f"Readings of {literal(y)}",
        help="One unknown a line, with semicolons between its replicates: `well A: 0.91; 0.88`",
        **widgets.setting(setting, text, is_typed=True),
    )
    widgets.uploader(
        "Or a file of them",
        lambda _, content: widgets.remember(setting, unknowns_text(content, y, decimal)),
    )
    held_fields(held_groups(scale))
    at = {name: plain(value) for name, value in held_values().items()}
    if subject := fit.encoding.subject:
        label = f"Measured in which {literal(subject.name)}?"
        own = widgets.choice(label, [_NEW, *subject.categories[:1000]], "unknowns' subject")
        at |= {} if own == _NEW else {subject.name: own}
    return {"readings": typed_unknowns(text, decimal), "along": scale.name, "at": at}


CALIBRATE = Question("Read unknowns back (calibration)", _fields, questions.calibrate, _suits)
