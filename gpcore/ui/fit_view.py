"""The current fit as a chart: one curve, or a slice along each input through a held point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import form_of
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.views.curve import Path, path_along
from gpcore.analysis.views.groups import Facet, Grouping
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.figures import base, curves
from gpcore.figures.base import Figure, Trace
from gpcore.figures.cloud import MOST_MARKERS, Cloud, Window, facet_cloud
from gpcore.figures.groups import multiples_figure
from gpcore.figures.logarithmic import LINEAR, Logs
from gpcore.figures.scenes import Look, Scene, scenes_of
from gpcore.ui import state
from gpcore.ui.component import chart, zoom_of
from gpcore.ui.live import Live, Slider, sliders
from gpcore.ui.values import column_value, stored_column_value
from gpcore.ui.widgets import remember, sections

MOST_SLICES = 12


def held_numbers() -> list[float]:
    """For each input, the number at which it is held while others vary."""
    encoding = state.workspace().fit.encoding
    return [
        stored_column_value(scale, f"held {scale.name}", float(scale.restore(np.array(z))))
        for scale, z in zip(encoding.inputs, anchor(encoding), strict=False)
    ]


def held_values() -> dict[str, Any]:
    """As `held_numbers`, in the columns' own values, by name."""
    pairs = zip(state.workspace().fit.encoding.inputs, held_numbers(), strict=True)
    return {scale.name: scale.values(np.array([number]))[0] for scale, number in pairs}


def held_point() -> Array:
    encoding = state.workspace().fit.encoding
    pairs = zip(encoding.inputs, held_numbers(), strict=True)
    return encoding.of_subject(np.array([[s.standardise(np.array(n)) for s, n in pairs]]))[0]


def hold(scale: Scale, place: Any) -> None:
    """Hold an input where the chart was clicked."""
    number = place if scale.kind == "text" else scale.numbers([place])[0]
    remember(f"held {scale.name}", float(number))


def held_controls() -> None:
    scales, numbers = state.workspace().fit.encoding.inputs, held_numbers()
    specs = [
        Slider(f"held {scale.name}", scale.name, number, scale.low, scale.high, log=False)
        for scale, number in zip(scales, numbers, strict=True)
        if scale.kind == "number"
    ]
    sliders("held", specs, remember)
    held_fields([scale for scale in scales if scale.kind != "number"])


def held_fields(scales: Sequence[Scale]) -> None:
    numbers = dict(zip(state.workspace().fit.dataset.x, held_numbers(), strict=True))
    with st.container(horizontal=True):
        for scale in scales:
            column_value(scale.name, scale, f"held {scale.name}", numbers[scale.name])


def held_groups(along: Scale) -> list[Scale]:
    """The other inputs, if they are a few categories: those are chosen in sight, not in a fold."""
    others = [each for each in state.workspace().fit.encoding.inputs if each.name != along.name]
    return others if len(others) < 3 and all(each.kind == "text" for each in others) else []


def held_section(along: Scale) -> None:
    """For the inputs that are not `held_groups`."""
    if len(state.workspace().fit.dataset.x) > 1 and not held_groups(along):
        sections({"Held values": held_controls})


def points_along(
    scale: Scale,
    facet: Facet,
    window: Window | None = None,
    most: int = MOST_MARKERS,
    logs: Logs = LINEAR,
) -> Cloud:
    workspace = state.workspace()
    fit = workspace.fit
    return workspace.memo(
        f"cloud {scale.name} {most} {facet}",
        (fit.encoding, fit.outliers.tobytes(), window, logs),
        lambda: facet_cloud(fit, scale, facet, window, most, logs),
    )


@dataclass(frozen=True, eq=False)
class FitView:
    """The choices behind a chart of the fit. `figure` draws any model under them."""

    key: str
    scenes: list[Scene]
    view: tuple  # what a zoom holds for
    held: dict[str, float]
    look: Look
    height: int

    @classmethod
    def of(
        cls,
        key: str,
        positions: Sequence[int] | None = None,
        readings: bool = False,
        draws: int = 0,
        beyond: bool = False,
        height: int = 440,
        facets: Sequence[Facet] = (),
        log_x: bool | None = None,
        log_y: bool = False,
    ) -> FitView:
        """A panel along each of `positions`; or along a lone one, a panel for each of `facets`."""
        fit, point = state.workspace().fit, held_point()
        grouping = Grouping.of(fit.encoding)
        positions = positions or grouping.slices[:MOST_SLICES]
        views = [(i, f) for i in positions for f in facets or [grouping.facet_at(point, i)]]
        logs = [Logs.of(fit.encoding, fit.encoding.inputs[i], log_x, log_y) for i in positions]
        view, window = (beyond, list(positions), *(each.title for each in facets[1:2])), {}
        view += tuple(each for each in logs if any(each))
        # A zoom redraws the chart only if there is more to see.
        if len(grouping.slices) == len(views) == 1 and (
            len(fit.dataset) > MOST_MARKERS
            or path_along(fit, positions[0], point, beyond).is_coarse
        ):
            window = _window(zoom_of(key, view), fit.encoding.inputs[positions[0]], logs[0])
        scenes = scenes_of(
            fit, views, point, points_along, beyond, window, log_x=log_x, log_y=log_y
        )
        held = dict(zip(fit.dataset.x, held_numbers(), strict=True))
        return cls(key, scenes, view, held, Look(readings=readings, draws=draws), height)

    @property
    def paths(self) -> list[Path]:
        return [path for scene in self.scenes for path in scene.paths]

    def figure(self, fit: Fit, extra: Callable[[Path], list[Trace]] = lambda _: []) -> Figure:
        target, scales = fit.encoding.target, [each.path.scale for each in self.scenes]
        panels = replace(self.look, extra=extra).panels(fit, self.scenes)
        if len(panels) == 1:
            return curves.fit_figure(panels[0], target, self.height)
        if scales[0] == scales[1]:
            return curves.with_hover(multiples_figure(panels, scales[0], target, self.height))
        held = [base.positions(scale, [self.held[scale.name]])[0] for scale in scales]
        return curves.slices_figure(panels, target, held, self.height)

    def live(self, fit: Fit, extra: Callable[[Path], list[Trace]] = lambda _: []) -> Live:
        """For sliders of the model's parameters."""
        paths, look = [path.identity for path in self.paths], self.look
        shown = paths, look.readings, look.draws, [each.logs for each in self.scenes]
        context = id(fit.encoding), form_of(fit.model), fit.solver, shown
        return Live(
            self.key, lambda values: self.figure(editing.with_values(fit, values), extra), context
        )

    def show(self, figure: Figure) -> None:
        def clicked(at: dict[str, Any]) -> None:
            scene = self.scenes[at["panel"]]
            hold(
                scene.path.scale, float(scene.logs.x.numbers(at["x"])) if scene.logs.x else at["x"]
            )

        chart(self.key, figure, self.view, click=clicked)


def _window(ranges: dict[str, list], along: Scale, logs: Logs) -> Window:
    """The part of a lone panel that is zoomed in on, in numbers."""
    window = {}
    for name, scale, log in (
        ("x", along, logs.x),
        ("y", state.workspace().fit.encoding.target, logs.y),
    ):
        if f"{name}axis" in ranges and scale.kind != "text":
            try:
                ends = scale.numbers(ranges[f"{name}axis"])
            except InputError:
                return {}
            low, high = sorted((log.numbers(10 ** ends.clip(-99, 99)) if log else ends).tolist())
            window[name] = low, high
    return window
