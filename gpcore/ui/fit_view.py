"""The current fit as a chart: one curve, or a slice along each input through a held point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted import editing
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import form_of
from gpcore.analysis.fitted.slices import anchor
from gpcore.analysis.views.curve import Curve, Path, draws_along, path_along
from gpcore.arrays import Array
from gpcore.errors import InputError
from gpcore.figures import curves
from gpcore.figures.base import Figure, Panel, Trace
from gpcore.figures.cloud import MOST_MARKERS, Cloud, data_cloud
from gpcore.ui import state
from gpcore.ui.component import chart, zoom_of
from gpcore.ui.live import Live, Slider, sliders
from gpcore.ui.values import column_value, stored_column_value
from gpcore.ui.widgets import remember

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
    with st.container(horizontal=True):
        for scale, number in zip(scales, numbers, strict=True):
            if scale.kind != "number":
                column_value(scale.name, scale, f"held {scale.name}", number)


def points_along(scale: Scale, window: dict | None = None, most: int = MOST_MARKERS) -> Cloud:
    workspace = state.workspace()
    fit = workspace.fit
    return workspace.memo(
        f"cloud {scale.name} {most}",
        (fit.encoding, fit.outliers.tobytes(), window),
        lambda: data_cloud(fit, scale, window, most),
    )


@dataclass(frozen=True, eq=False)
class FitView:
    """The choices behind a chart of the fit. `figure` draws any model under them."""

    key: str
    paths: dict[int, Path]  # by the position of their input
    clouds: dict[int, Cloud]
    held: list[float]
    readings: bool
    draws: int
    beyond: bool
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
    ) -> "FitView":
        fit, point = state.workspace().fit, held_point()
        scales = fit.encoding.inputs
        if positions is None:
            positions = range(min(len(scales), MOST_SLICES))
        # A zoom redraws the chart only if there is more to see.
        has_detail = len(scales) == 1 and (
            len(fit.dataset) > MOST_MARKERS or path_along(fit, 0, point, beyond).is_coarse
        )
        window = _window(key, beyond) if has_detail else {}
        fewest, most = (300, 3000) if len(positions) == 1 else (50, 200)
        paths = {
            i: path_along(fit, i, point, beyond, window.get("x"), fewest, most) for i in positions
        }
        # Over a slice, the rows are a backdrop: a few markers, or an image.
        markers = 2 * MOST_MARKERS // max(len(positions), 2)
        clouds = {i: points_along(scales[i], window, markers) for i in positions}
        return cls(key, paths, clouds, held_numbers(), readings, draws, beyond, height)

    def figure(self, fit: Fit, extra: Callable[[Path], list[Trace]] = lambda _: []) -> Figure:
        target = fit.encoding.target
        found = [Curve.of(fit, path, readings=self.readings) for path in self.paths.values()]
        panels = [
            self._panel(fit, curve, cloud, extra(curve.path))
            for curve, cloud in zip(found, self.clouds.values(), strict=True)
        ]
        if len(panels) == 1:
            return curves.fit_figure(panels[0], target, self.height)
        return curves.slices_figure(panels, found, target, [self.held[i] for i in self.paths])

    def _panel(self, fit: Fit, curve: Curve, cloud: Cloud, extra: list[Trace]) -> Panel:
        if self.draws:
            extra = (
                curves.draw_traces(curve.path.scale, *draws_along(fit, curve.path, self.draws))
                + extra
            )
        return curves.curve_panel(curve, fit.encoding.target, cloud, extra)

    def live(self, fit: Fit, extra: Callable[[Path], list[Trace]] = lambda _: []) -> Live:
        """For sliders of the model's parameters."""
        paths = [path.identity for path in self.paths.values()]
        context = id(fit.encoding), form_of(fit.model), fit.solver, paths, self.readings, self.draws
        return Live(
            self.key, lambda values: self.figure(editing.with_values(fit, values), extra), context
        )

    def show(self, figure: Figure) -> None:
        scales = [path.scale for path in self.paths.values()]
        view = self.beyond, list(self.paths)
        chart(self.key, figure, view, click=lambda at: hold(scales[at["panel"]], at["x"]))


def _window(key: str, beyond: bool) -> dict[str, tuple[float, float]]:
    """The part of a chart of one input that is zoomed in on, in numbers."""
    encoding, ranges = state.workspace().fit.encoding, zoom_of(key, (beyond, [0]))
    try:
        return {
            name: tuple(sorted(scale.numbers(ranges[f"{name}axis"]).tolist()))
            for name, scale in {"x": encoding.inputs[0], "y": encoding.target}.items()
            if f"{name}axis" in ranges and scale.kind != "text"
        }
    except InputError:
        return {}
