"""The fit over its data, with its groups and changes. Every page draws it from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import anchor, input_position
from gpcore.analysis.views.adjusted import is_adjustable
from gpcore.analysis.views.curve import TWO_SD, Curve, Path, curves_along, draws_along, path_along
from gpcore.analysis.views.groups import Facet, Grouping
from gpcore.analysis.wording import capitalised
from gpcore.arrays import Array
from gpcore.figures import base, curves
from gpcore.figures.base import Panel, Trace
from gpcore.figures.cloud import MOST_MARKERS, Cloud, Window, adjusted_cloud, facet_cloud
from gpcore.figures.groups import group_traces
from gpcore.figures.logarithmic import LINEAR, Logs

MOST_FACETS = 20
_LEAST_FORECAST = 0.02  # of the data's span. A shorter one is drawn after the last stretch alone.

# As `facet_cloud`, less its fit. The dashboard passes one that remembers.
type Clouds = Callable[[Scale, Facet, Window | None, int, Logs], Cloud]


def clouds_of(fit: Fit) -> Clouds:
    return lambda *arguments: facet_cloud(fit, *arguments)


@dataclass(frozen=True, eq=False)
class Scene:
    """All of one panel that stays as it is while a slider is dragged."""

    path: Path
    facet: Facet
    points: Cloud
    logs: Logs = LINEAR

    @property
    def paths(self) -> list[Path]:
        return [group.path(self.path) for group in self.facet.groups]


def scenes_of(
    fit: Fit,
    views: Sequence[tuple[int, Facet]],
    point: Array,
    clouds: Clouds,
    beyond: bool = False,
    window: Window | None = None,
    slice_points: int = 200,
    log_x: bool | None = None,
    log_y: bool = False,
) -> list[Scene]:
    """One for each input's position and facet. The more there are, the less detail each has."""
    positions = dict.fromkeys(position for position, _ in views)
    count = sum(len(facet.groups) for _, facet in views)
    fewest, most = (300, 3000) if len(views) == 1 else (50, slice_points)
    if len(positions) == 1 and count > 1:
        fewest, most = max(400 // count, 50), max(3000 // count, 100)
    span = (window or {}).get("x")
    logs = {i: Logs.of(fit.encoding, fit.encoding.inputs[i], log_x, log_y) for i in positions}
    paths = {
        i: in_equal_ratios(path_along(fit, i, point, beyond, span, fewest, most), i, logs[i])
        for i in positions
    }
    # Over a slice, the rows are a backdrop: a few markers, or an image. Facets share theirs out.
    is_few = len(fit.dataset) <= 2 * MOST_MARKERS
    markers = 2 * MOST_MARKERS // max(len(positions) if is_few else len(views), 2)
    return [
        Scene(paths[i], f, _points(fit, i, f, point, clouds, window, markers, logs[i]), logs[i])
        for i, f in views
    ]


def _points(
    fit: Fit,
    position: int,
    facet: Facet,
    point: Array,
    clouds: Clouds,
    window: Window | None,
    most: int,
    logs: Logs,
) -> Cloud:
    """Where inputs are held, the plain readings would lie far from even a perfect fit."""
    if is_adjustable(fit, [position, *dict(facet.groups[0].codes)]):
        return adjusted_cloud(fit, position, facet, point, most)
    return clouds(fit.encoding.inputs[position], facet, window, most, logs)


def in_equal_ratios(path: Path, position: int, logs: Logs) -> Path:
    """With enough points for the left of a logarithmic axis."""
    low, high = path.ends
    if logs.x is None or (low := max(low, logs.x.least / 2)) >= high:
        return path
    return path.with_numbers(np.geomspace(low, high, min(len(path.x), 150)), position)


@dataclass(frozen=True, eq=False)
class Look:
    """What is drawn of a fit, beside its mean and the band of its curve."""

    level: float = TWO_SD
    readings: bool = False
    draws: int = 0
    focus: Array | None = None  # an encoded point: only its group has bands
    extra: Callable[[Path], list[Trace]] = lambda _: []

    def panels(self, fit: Fit, scenes: Sequence[Scene]) -> list[Panel]:
        paths = [path for scene in scenes for path in scene.paths]
        found = iter(curves_along(fit, paths, self.level, self.readings))
        return [self._panel(fit, each, [next(found) for _ in each.facet.groups]) for each in scenes]

    def _panel(self, fit: Fit, scene: Scene, own: list[Curve]) -> Panel:
        groups, scale, target = scene.facet.groups, scene.path.scale, fit.encoding.target
        width = "±2 SD" if self.level == TWO_SD else f"{100 * self.level:g}%"
        banded = [self.focus is None or each.holds(self.focus[None])[0] for each in groups]
        if groups[0].name:
            bands, means = group_traces(groups, own, width, banded)
        else:
            *bands, mean = curves.curve_traces(own[0], width)
            means = [mean]
        extra = []
        for group, curve in zip(groups, own, strict=True):
            colour = base.SERIES[group.shade] if group.name else None
            if self.draws:
                extra += curves.draw_traces(
                    scale, *draws_along(fit, curve.path, self.draws), colour
                )
            extra += [_tinted(trace, colour) for trace in self.extra(curve.path)]
        quiet = [t | {"hoverinfo": "skip", "hovertemplate": None} for t in scene.points.traces]
        under = [*quiet, *bands] if scale.kind == "text" else [*bands, *quiet]
        rules, keys = _change_marks(fit, scale)
        shown = [curve for curve, has_band in zip(own, banded, strict=True) if has_band]
        return Panel(
            [*under, *extra, *means, *keys],
            base.column_axis(scale, base.padded(scene.path.numbers, share=0.01)),
            base.column_axis(target, curves.heights(shown, target))
            | base.in_percent(fit.encoding.quantity),
            base.shortened(scene.facet.title, 22),
            rules,
            scene.points.images,
            scene.logs,
        )


def _tinted(trace: Trace, colour: str | None) -> Trace:
    return trace | {"line": trace["line"] | {"color": colour, "width": 1}} if colour else trace


def _change_marks(fit: Fit, scale: Scale) -> tuple[list[dict[str, Any]], list[Trace]]:
    """A line across the panel at each step and kink, and their entries in the legend."""
    changes = [each for each in fit.changes if each.scale.name == scale.name]
    rules, keys = [], []
    for each in changes:
        dash = "dash" if each.kind == "step" else "dashdot"
        rules.append(base.rule(base.positions(scale, [each.number])[0], dash=dash))
        name = each.name if len(changes) < 3 else f"{each.kind}s"
        keys.append(base.key(base.literal(capitalised(name)), base.GREY, width=1.5, dash=dash))
    return rules, keys


def fit_panel(
    fit: Fit,
    along: str,
    at: dict[str, Any],
    level: float,
    reach: Any = (),
    clouds: Clouds | None = None,
    readings: bool = False,
    subject: int | None = None,
) -> Panel:
    """The fit along one input, across the data and any values in `reach`.

    The group that `at` holds has the bands. With the code of a `subject`, the curve is its own.
    """
    encoding, position = fit.encoding, input_position(fit.encoding, along)
    scale, point = encoding.inputs[position], anchor(encoding, at)
    numbers = np.append(scale.numbers(reach), [scale.low, scale.high])
    numbers = numbers[np.abs(numbers) < 1e100]
    facet = Grouping.of(encoding).facet_at(point, position)
    if subject is not None:
        point, facet = encoding.of_subject(point[None], subject)[0], Facet()
    clouds, logs = (
        clouds or clouds_of(fit),
        Logs.of(encoding, scale, None if numbers.min() >= 0 else False),
    )
    if logs.x and numbers.min() < scale.low:  # The axis must reach every value.
        logs = Logs(replace(logs.x, least=numbers.min()) if numbers.min() else None)
    ends, ahead = (numbers.min(), numbers.max()), numbers.max() - scale.high
    is_past_the_end = len(numbers) > 2 and numbers[:-2].min() > scale.high
    window = None
    if is_past_the_end and ahead < _LEAST_FORECAST * (scale.high - scale.low):
        window = {"x": (ends := (scale.high - 8 * ahead, ends[1]))}
    path = path_along(fit, position, point, window=ends)
    if subject is None:
        points = _points(fit, position, facet, point, clouds, window, MOST_MARKERS, logs)
    else:
        points = clouds(scale, facet, window, MOST_MARKERS, logs)
    scene = Scene(in_equal_ratios(path, position, logs), facet, points, logs)
    (panel,) = Look(level, readings, focus=point).panels(fit, [scene])
    return panel
