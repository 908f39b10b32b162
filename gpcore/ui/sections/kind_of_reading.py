"""Data page: what kind of reading the target is, and each column's transform."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.target import obstacle_to
from gpcore.analysis.data.warp import POWERS
from gpcore.likelihoods import ScaleMixture, likelihood_kinds
from gpcore.ui import state
from gpcore.ui.text import literal
from gpcore.ui.widgets import bound

TITLE = "Kind of reading, and transforms"
_AUTOMATIC = "automatic"
_TRANSFORMS = {"none": "None", "sqrt": "Square root", "log": "Log"}


def kind_of_reading() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _likelihood_picker()
        _transform_pickers()
    st.caption("The search chooses all that is left automatic, and runs again after each change.")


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
