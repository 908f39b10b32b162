"""Models page: sums and products of kernels, without code."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.describe import term_titles
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import in_own_units, label_of, own_unit
from gpcore.analysis.wording import plain
from gpcore.errors import InputError
from gpcore.kernels import Kernel, Parameter, Role, Subject, kernel_menu
from gpcore.ui import controls, state
from gpcore.ui.text import literal
from gpcore.ui.widgets import action, bound


def builder() -> None:
    workspace = state.workspace()
    fit = workspace.fit
    terms, parameters = fit.model.kernel.terms, iter(fit.model.parameters)
    for t, (term, title) in enumerate(zip(terms, term_titles(fit), strict=True)):
        with st.container(border=True, gap="small"):
            for f, factor in enumerate(term.factors):
                with st.container(horizontal=True, vertical_alignment="center"):
                    # A term goes by the name that its sliders have.
                    name = "×" if f else f"{t + 1}\\. {literal(title)}:"
                    st.markdown(f"**{name}** {_title(factor)}", width="content")
                    if len(terms) > 1 or len(term.factors) > 1:
                        action(
                            "Remove",
                            _remove,
                            fit.model.kernel,
                            t,
                            f,
                            key=f"remove {t} {f}",
                            type="tertiary",
                            icon=":material/close:",
                        )
                _fields([next(parameters) for _ in factor.parameters])
    with st.container(border=True):
        _fields(list(parameters))
    _adder(len(terms))


def _edit(change: Callable[..., Fit], *arguments: object) -> None:
    state.workspace().edit("Build the model", lambda fit: change(fit, *arguments))


def _remove(kernel: Kernel, term: int, factor: int) -> None:
    """A second click must not remove whatever has taken the first one's place."""
    if state.workspace().fit.model.kernel == kernel:
        _edit(editing.without_factor, term, factor)


def _title(factor: Kernel) -> str:
    names = state.workspace().fit.dataset.x
    inputs = None if isinstance(factor, Subject) else getattr(factor, "inputs", None)
    on = f" on {', '.join(names[i] for i in inputs)}" if inputs and len(inputs) < len(names) else ""
    return literal(factor.title + on)


def _fields(parameters: list[Parameter]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for each in parameters:
            if not each.redundant:
                with st.container(width=200, gap="xsmall"):
                    _field(each)


def _field(parameter: Parameter) -> None:
    """A length or a period is typed in its input's own units."""
    fit, name = state.workspace().fit, parameter.name
    label, note = (
        label_of(fit, parameter, with_part=False),
        in_own_units(fit, parameter),
    )
    factor = 1.0
    if unit := own_unit(fit, parameter):
        label, note, factor = (
            f"{label}, in {unit.plural}",
            f"{plain(parameter.value)} SD",
            unit.per_sd,
        )
    value = float(f"{parameter.value * factor:.12g}")

    def change(new: float) -> None:
        low, high = parameter.limits or (0, math.inf)
        if not (low <= new <= high and (new or parameter.role is Role.NOISE)):
            allowed = f"from {low:g} to {high:g}" if parameter.limits else "above zero"
            raise InputError(f"{label} must be {allowed}, not {new:g}.")
        controls.move_parameter(name, new / factor)

    st.number_input(
        literal(label),
        format="%.6g",
        step=value / 10 or 0.01,
        **bound(f"value {name}", value, change, is_typed=True),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.checkbox("Fix", **bound(f"fixed {name}", name in fit.fixed, partial(_fix, name)))
        st.caption(literal(note))


def _fix(name: str, is_fixed: bool) -> None:
    _edit(lambda fit: replace(fit, fixed=fit.fixed | {name} if is_fixed else fit.fixed - {name}))


def _adder(terms: int) -> None:
    workspace, menu = state.workspace(), kernel_menu()
    names = workspace.fit.dataset.x
    places = {"as a new part (+)": None} | {f"times part {t + 1} (×)": t for t in range(terms)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kernel = menu[st.selectbox("Add a kernel", menu, width=190)]
        term = places[st.selectbox("How", places, width=190)]
        chosen = (
            st.multiselect("On", names, placeholder="All inputs", width=260)
            if len(names) > 1
            else []
        )
        inputs = [names.index(name) for name in chosen or names]
        action("Add", _edit, editing.with_factor, kernel, inputs, term, icon=":material/add:")
        controls.fit_button("Fit all that is not fixed")
