"""Posterior and Data pages: what kind of reading the target is, and each column's transform."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gpcore.analysis.data.outcomes import may_mark_limits
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import POWERS
from gpcore.likelihoods import ScaleMixture, likelihood_kinds
from gpcore.tables import column_kind
from gpcore.ui import state
from gpcore.ui.columns import choose_companion
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound

TITLE = "Kind of reading, and transforms"
_AUTOMATIC = "automatic"
_TRANSFORMS = {"none": "None", "sqrt": "Square root", "log": "Log"}
_SIZES = {
    "exposure": ("Exposure", "The time, area or population in which each count or amount arose."),
    "trials": ("Out of (trials)", "The number of trials, of which the target counts successes."),
}


def kind_of_reading() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _likelihood_picker()
        if words := state.workspace().fit.dataset.words:
            st.selectbox(
                "Yes is",
                sorted(words),
                width=180,
                **bound("yes", words[1], lambda yes: _choose_roles(yes=yes)),
            )
        else:
            _role_pickers()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _transform_pickers()
    st.caption("The search chooses all that is left automatic, and runs again after each change.")


def _choose_roles(**changes: Any) -> str:
    return state.workspace().revise("Columns", lambda old: old.with_roles(**changes))


def _likelihood_picker() -> None:
    workspace = state.workspace()
    dataset, chosen = workspace.fit.dataset, workspace.recipe

    def possible() -> dict[str, str]:
        kinds = likelihood_kinds().items()
        return {name: kind.title for name, kind in kinds if not obstacle_to(dataset, kind)}

    titles = {_AUTOMATIC: "Automatic"} | workspace.memo("likelihoods", dataset, possible)

    def with_likelihood(name: str, recipe: Recipe) -> Recipe:
        transforms = dict(recipe.transforms)
        if name != _AUTOMATIC and not issubclass(likelihood_kinds()[name], ScaleMixture):
            transforms.pop(recipe.roles.y, None)  # Its link takes the place of a transform.
        likelihood = None if name == _AUTOMATIC else name
        return replace(recipe, likelihood=likelihood, transforms=transforms)

    def change(name: str) -> str:
        return workspace.revise("Kind of reading", partial(with_likelihood, name))

    st.selectbox(
        "The readings are",
        titles,
        format_func=lambda name: titles.get(name, name),
        width=340,
        **bound("likelihood", chosen.likelihood or _AUTOMATIC, change),
    )


def _role_pickers() -> None:
    """Each appears only if the table has a column that could play the role."""
    workspace = state.workspace()
    frame, roles = workspace.table.frame, workspace.fit.dataset.roles
    spare = [name for name in frame if name not in (*roles.x, roles.y)]

    def candidates() -> tuple[list[str], list[str]]:
        is_amount = workspace.fit.dataset.values.min() >= 0
        numbers = [name for name in spare if column_kind(frame[name]) == "number"]
        sizes = [name for name in numbers if is_amount and frame[name].min() >= 0]
        return sizes, [name for name in spare if may_mark_limits(frame[name].head(10_000))]

    sizes, marks = workspace.memo("role candidates", roles, candidates)

    look: dict[str, Any] = {"index": None, "placeholder": "None", "width": 180}
    for role, (label, meaning) in _SIZES.items() if sizes else ():
        st.selectbox(
            label,
            sizes,
            help=meaning,
            **look,
            **bound(role, getattr(roles, role), partial(choose_companion, role)),
        )
    if marks:
        st.selectbox(
            "Limits marked in",
            marks,
            help="A column with < or > in each row whose reading lies below or above its number.",
            **look,
            **bound("censored", roles.censored, lambda name: _choose_roles(censored=name)),
        )


def _transform_pickers() -> None:
    workspace = state.workspace()
    encoding, chosen = workspace.fit.encoding, workspace.recipe.transforms
    scales = [each for each in encoding.inputs if each.kind == "number"]
    if issubclass(encoding.family, ScaleMixture):
        scales.insert(0, encoding.target)

    def change(column: str, name: str) -> str:
        wanted = {**workspace.recipe.transforms, column: name}
        transforms = {key: each for key, each in wanted.items() if each in POWERS}
        return workspace.revise("Transform", lambda old: replace(old, transforms=transforms))

    titles = {_AUTOMATIC: "Automatic"} | _TRANSFORMS
    for scale in scales:
        st.selectbox(
            literal(f"Transform of {scale.name}"),
            titles,
            format_func=lambda name: titles.get(name, name),
            width=180,
            **bound(
                f"transform {scale.name}",
                chosen.get(scale.name, _AUTOMATIC),
                partial(change, scale.name),
            ),
        )
