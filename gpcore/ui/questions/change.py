"""When did it change, and by how much?"""

import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.ui import state
from gpcore.ui.fit_view import held_fields, held_groups, held_section, held_values
from gpcore.ui.questions.question import Asked, Question, plain
from gpcore.ui.sections.changes import changes_picker


def _axis(fit: Fit) -> Scale:
    return fit.changes[0].scale if fit.changes else fit.encoding.inputs[fit.encoding.axis or 0]


def _fields(fit: Fit) -> Asked:
    workspace = state.workspace()
    if not (workspace.search and workspace.search.is_running):
        workspace.view["question"] = CHANGE.title  # It stays open if the user rules changes out.
    changes_picker()
    held_fields(held_groups(_axis(fit)))
    return {"at": {name: plain(value) for name, value in held_values().items()}}


def _files(answer: questions.Changes) -> dict[str, pd.DataFrame]:
    numbered = list(enumerate(answer.changes, 1))
    tables = {
        "Chances": [each.chances.assign(change=n) for n, each in numbered if not each.is_known],
        "Curve without it": [each.without.assign(change=n) for n, each in numbered],
    }
    return {label: pd.concat(parts) for label, parts in tables.items() if parts}


CHANGE = Question(
    "When did it change?",
    _fields,
    questions.changes,
    lambda fit: fit.encoding.axis is not None or bool(fit.changes),
    lambda _: held_section(_axis(state.workspace().fit)),
    _files,
)
