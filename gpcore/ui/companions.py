"""The choice of columns that say more about a reading. Each appears only if a column could."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gpcore.analysis.data.outcomes import may_mark_limits
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.widgets import bound

_SAMPLE = 10_000  # rows from which a column's possible roles are judged
_FIELDS = {
    "y_error": ("Error bars (one sd)", "The known uncertainty of each reading."),
    "exposure": ("Exposure", "The time, area or population in which each count or amount arose."),
    "trials": ("Out of (trials)", "The number of trials, of which the target counts successes."),
    "censored": (
        "Limits marked in",
        "A column with < or > in each row whose reading lies below or above its number.",
    ),
}


def companion_pickers() -> None:
    workspace = state.workspace()
    roles = workspace.fit.dataset.roles
    if words := workspace.fit.dataset.words:
        st.selectbox("Yes is", sorted(words), **bound("yes", words[1], partial(_choose, "yes")))
        return
    for role, names in workspace.memo("companions", roles, _candidates).items():
        if names:
            st.selectbox(
                _FIELDS[role][0],
                names,
                index=None,
                placeholder="None",
                help=_FIELDS[role][1],
                **bound(role, getattr(roles, role), partial(_choose, role)),
            )


def _candidates() -> dict[str, list[str]]:
    workspace = state.workspace()
    dataset = workspace.fit.dataset
    frame, roles = workspace.table.frame.head(_SAMPLE), dataset.roles
    spare = [name for name in frame if name not in (*roles.x, roles.y, roles.subject)]
    sizes = [n for n in spare if column_kind(frame[n]) == "number" and not (frame[n] < 0).any()]
    is_amount = dataset.values.min() >= 0
    is_count = is_amount and not (dataset.values[:_SAMPLE] % 1).any()
    possible = {
        "y_error": sizes,
        "exposure": sizes * bool(is_amount),
        "trials": [
            n
            for n in sizes
            if is_amount
            and (is_count or dataset.values.max() <= 1)
            and not (frame[n].dropna().astype(float) % 1).any()
        ],
        "censored": [name for name in spare if may_mark_limits(frame[name])],
    }
    return {
        role: [name for name in frame if name in names or name == getattr(roles, role)]
        for role, names in possible.items()
    }


def _choose(role: str, name: str | None) -> str:
    """Error bars, an exposure and trials exclude each other, and each suits other likelihoods."""
    rivals: dict[str, Any] = dict.fromkeys(["y_error", "exposure", "trials"])
    revise = partial(state.workspace().revise, "Columns")
    if role not in rivals:
        return revise(lambda old: old.with_roles(**{role: name}))
    return revise(lambda old: replace(old.with_roles(**rivals | {role: name}), likelihood=None))
