"""Marginal likelihood page: what the map shows, computed from coarse to fine."""

import time
from dataclasses import dataclass

import numpy as np
import streamlit as st

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import adjustable, label_of, main_parameter, value_text
from gpcore.analysis.views import landscape
from gpcore.analysis.wording import plain
from gpcore.arrays import Array
from gpcore.kernels import Parameter, Role
from gpcore.model.gp import GP
from gpcore.model.surface import Surface
from gpcore.ui import state
from gpcore.ui.busy import was_stopped
from gpcore.ui.controls import parameter_range
from gpcore.ui.examples import (
    TEXTBOOK_LENGTH_SCALES,
    TEXTBOOK_NOISE_VARIANCES,
    TEXTBOOK_SIGNAL_VARIANCES,
)
from gpcore.ui.live import Slider, sliders
from gpcore.ui.widgets import choice, remember, stored_number

_QUICK = 0.8  # seconds that the finest pass may take before a coarser one is shown first
_SLOW = 8.0  # seconds for a pass, beyond which the next, with four times the cells, is not begun


def _sides() -> tuple[int, ...]:
    """Cells along each axis, pass by pass: fewer where each cell takes its own sweeps."""
    return (6, 12, 24) if state.workspace().fit.is_iterative else (6, 20, 50)


def _second_parameter() -> Parameter:
    """τ² wherever there is one, and otherwise σ²."""
    fit = state.workspace().fit
    others = [each for each in adjustable(fit) if each != main_parameter(fit)] or adjustable(fit)
    return min(
        others, key=lambda each: (each.role is not Role.NOISE, each.role is not Role.VARIANCE)
    )


@dataclass
class Passes:
    """The finest map so far."""

    surface: Surface
    rows: int  # how many of the rows it uses
    side: int
    seconds: float

    @property
    def is_finest(self) -> bool:
        return self.side == _sides()[-1] or self.seconds > _SLOW


def choose_axes() -> dict[str, Array]:
    """Controls for the two parameters and their ranges; gives each one's values."""
    fit = state.workspace().fit
    parameters = {each.name: each for each in adjustable(fit)}

    def label(name: str) -> str:
        return label_of(fit, parameters[name])

    axes: dict[str, Array] = {}
    defaults = {"Across": main_parameter(fit).name, "Up": _second_parameter().name}
    for column, (direction, default) in zip(st.columns(2), defaults.items(), strict=True):
        with column:
            names = [name for name in parameters if name not in axes]
            default = default if default in names else names[0]
            name = choice(direction, names, f"axis {direction}", default, format_func=label)
            axes[name] = np.geomspace(*_choose_range(direction, parameters[name]), _sides()[-1])
    return axes


def _choose_range(key: str, parameter: Parameter) -> tuple[float, float]:
    low, high = parameter_range(parameter)
    widest = parameter.limits or (low / 100, high * 100)
    ends = [
        Slider(
            name,
            label,
            stored_number(name, default, *parameter.limits or ()),
            *widest,
            bounds=parameter.limits,
        )
        for label, default in (("From", low), ("To", high))
        for name in [f"range {parameter.name} {label}"]
    ]
    sliders(f"range-{key}", ends, remember)
    start, stop = sorted(each.value for each in ends)
    return min(start, stop / 1.01), stop


def textbook_axes() -> dict[str, Array]:
    length = main_parameter(state.workspace().fit).name
    second = _second_parameter()
    values = TEXTBOOK_NOISE_VARIANCES if second.role is Role.NOISE else TEXTBOOK_SIGNAL_VARIANCES
    return {length: np.array(TEXTBOOK_LENGTH_SCALES), second.name: np.array(values)}


def varies_variance(axes: dict[str, Array]) -> bool:
    parameters = state.workspace().fit.model.parameters
    return any(each.role is Role.VARIANCE and each.name in axes for each in parameters)


def next_pass(fit: Fit, axes: dict[str, Array], optimize_variance: bool) -> Passes:
    """The map round `fit`, one pass finer than on the last run. Quick maps are finished at once."""
    workspace = state.workspace()
    ranges = [(name, len(values), values[0], values[-1]) for name, values in axes.items()]
    backdrop = landscape.backdrop(fit, tuple(axes), optimize_variance)
    key = fit.encoding, fit.solver, backdrop, ranges, optimize_variance
    done: list[Passes] = workspace.memo("map", key, list)
    rows = workspace.memo(
        "map rows", key, lambda: landscape.rows_to_map(fit, axes, optimize_variance)
    )

    def compute(side: int) -> None:
        grid = {
            name: np.geomspace(values[0], values[-1], side) if side < len(values) else values
            for name, values in axes.items()
        }
        start = time.perf_counter()
        surface = landscape.landscape(fit, rows, grid, optimize_variance)
        done[:] = [Passes(surface, len(rows), side, time.perf_counter() - start)]

    if not done:
        compute(_sides()[0])
        if done[0].seconds * _sides()[-1] / _sides()[0] < _QUICK:
            compute(_sides()[-1])
    elif not done[0].is_finest and not was_stopped():
        compute(_sides()[_sides().index(done[0].side) + 1])
    return done[0]


def cell_model(surface: Surface, across: float, up: float) -> GP:
    """The model of the cell that holds a point of the map."""
    i = np.abs(np.log(surface.first.values / across)).argmin()
    j = np.abs(np.log(surface.second.values / up)).argmin()
    return surface.model_at(int(i), int(j))


def remarks(passes: Passes, best: tuple[int, int], optimize_variance: bool) -> str:
    fit, surface = state.workspace().fit, passes.surface
    names = surface.first.names + surface.second.names
    at_best = [p for p in surface.model_at(*best).parameters if p.name in names]
    variances = [
        p
        for p in adjustable(fit.with_model(surface.model))
        if p.role is Role.VARIANCE and p.name not in names
    ]
    sentences = [
        f"Best cell: {', '.join(value_text(fit, each) for each in at_best)}, "
        f"scoring {surface.scores[best]:,.2f}."
    ]
    if optimize_variance:
        sentences.append("The signal variance is optimised for each cell.")
    elif len(fit.model.kernel.terms) > 1:
        sentences.append("The other settings are held at their current values.")
    elif variances:
        sentences.append(f"The signal variance is held at {plain(variances[0].value)}.")
    if passes.rows == len(fit.dataset) and (why := landscape.why_off_peak(fit, surface, best)):
        sentences.append(why)
    if passes.rows < len(fit.dataset):
        sentences.append(
            f"The map is of a sample of {passes.rows:,} rows, "
            f"since all {len(fit.dataset):,} would take too long."
        )
    if not passes.is_finest:
        sentences.append("Stopped at a coarse map." if was_stopped() else "A finer map is coming.")
    elif passes.side < _sides()[-1]:
        sentences.append("The map stays coarse, since a finer one would take too long.")
    return " ".join(sentences)
