"""Controls of the current model, shared by the pages."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import (
    input_of,
    own_unit,
    plain_title,
    slider_label,
    spread_of,
    usual_range,
)
from gpcore.analysis.wording import is_time_unit
from gpcore.errors import InputError
from gpcore.kernels import Parameter, Role, Spatial, kernel_menu
from gpcore.ui import state
from gpcore.ui.live import Note, Slider
from gpcore.ui.widgets import action, bound, choice


def kernel_picker() -> None:
    workspace, menu = state.workspace(), kernel_menu()
    current = plain_title(workspace.fit)

    def change(title: str) -> None:
        if title in menu:
            workspace.edit("Kernel", lambda fit: editing.with_kernel(fit, menu[title]))

    st.selectbox("Kernel", list(menu | {current: None}), **bound("kernel", current, change))


def move_parameter(name: str, value: float) -> None:
    workspace = state.workspace()
    labels = {each.name: each.label for each in workspace.fit.model.parameters}
    if name not in labels:
        raise InputError("The model has changed, and no longer has that setting.")
    workspace.edit(labels[name], lambda fit: editing.with_values(fit, {name: value}))


def fit_button(label: str, **look: Any) -> None:
    edit = state.workspace().edit
    action(label, edit, "Fit", Fit.optimized, gives_way=True, type="primary", **look)


def opening_value(parameter: Parameter) -> float:
    """Its value in the model that "Reset" returns to; a middling one if that has none like it."""
    home = {(each.name, each.role): each.value for each in state.workspace().home.model.parameters}
    return home.get((parameter.name, parameter.role), parameter.value if parameter.limits else 0.5)


def parameter_range(parameter: Parameter) -> tuple[float, float]:
    return usual_range(state.workspace().fit, parameter, opening_value(parameter))


def parameter_slider(parameter: Parameter) -> Slider:
    fit = state.workspace().fit
    low, high = parameter_range(parameter)
    label = slider_label(fit, parameter)
    return Slider(
        parameter.name,
        label,
        parameter.value or low,
        low,
        high,
        note=units_note(fit, parameter),
        bounds=parameter.limits,
    )


def units_note(fit: Fit, parameter: Parameter) -> Note:
    """A parameter in the data's own units."""
    if parameter.role in (Role.VARIANCE, Role.NOISE):
        before, per_sd, after, is_ratio = spread_of(fit, parameter)
        return Note(f"{before}{{converted}}{after}", per_sd, 0.5, is_ratio)
    if (scale := input_of(fit, parameter)) and scale.kind == "text":
        return Note("higher makes the groups more alike")
    if unit := own_unit(fit, parameter):
        if scale and not scale.warp.is_linear:
            return Note(f"{{value}} SD of {scale.units}")
        return Note(f"{{value}} SD ({{converted}} {_counted(unit.singular)})", unit.per_sd)
    if (place := fit.encoding.coordinates) and _is_of_the_map(fit, parameter):
        size, words = place.ground_unit
        return Note(f"{{converted}} {words}", size)
    return Note("" if parameter.role in (Role.SHAPE, Role.SCATTER) else "{value} SD of each input")


def _is_of_the_map(fit: Fit, parameter: Parameter) -> bool:
    kernel = fit.model.kernel
    return parameter.role is Role.LENGTH and any(
        isinstance(each, Spatial) for each in kernel.terms[kernel.term_of(parameter)].factors
    )


def _counted(unit: str) -> str:
    return unit + "{s}" * is_time_unit(unit)


def along_picker(name: str, label: str = "Along", kinds: Sequence[str] = ("number", "date")) -> int:
    """The position of one input; there is no widget if there is no choice."""
    encoding = state.workspace().fit.encoding
    names = [each.name for each in encoding.inputs if each.kind in kinds] or list(
        encoding.dataset.x
    )
    return encoding.dataset.x.index(choice(label, names, name) if len(names) > 1 else names[0])
