"""The data's points. However many there are, a bounded amount is sent."""

import base64
import io
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.adjusted import adjusted_readings, some_rows
from gpcore.analysis.views.groups import Facet, Group, subject_tracks
from gpcore.analysis.wording import plain
from gpcore.arrays import Array, own_rng
from gpcore.figures.base import (
    GREY,
    RED,
    SERIES,
    Figure,
    Panel,
    Trace,
    column_axis,
    faint,
    figure,
    hovering,
    line,
    literal,
    markers,
    padded,
    positions,
    shortened,
)
from gpcore.figures.categories import scattered
from gpcore.figures.logarithmic import LINEAR, Logs
from gpcore.likelihoods import Bernoulli
from gpcore.likelihoods.readings import ABOVE, BELOW

MOST_MARKERS = 1200
_MOST_OUTLIERS = 300
_MOST_TRACKS = 120  # subjects whose readings are joined; more lines would hide the curves
# So that colour is not all that tells groups apart.
_SYMBOLS = "circle", "square", "diamond", "cross", "star", "hexagon"

type Window = dict[str, tuple[float, float]]  # the ranges of "x" and "y" that are in view


@dataclass(frozen=True, eq=False)
class Cloud:
    traces: list[Trace]
    images: list[dict[str, Any]] = field(default_factory=list)


def cloud(
    x: Array,
    y: Array,
    scale: Scale | None = None,
    errors: Array | None = None,
    name: str = "Data",
    most: int = MOST_MARKERS,
    colour: str = GREY,
    logs: Logs = LINEAR,
) -> Cloud:
    """Markers, or past `most` points a density image with markers for the loneliest points.

    `x` holds the numbers of `scale`'s column.
    """
    scale = scale or Scale("", "number")
    images = []
    if len(x) > most:
        image, lonely = _density(x, y, scale, most, colour, logs)
        x, y, errors, images = x[lonely], y[lonely], None, [image]
    size = 3.5 if images else 4 if len(x) > 600 else 6 if len(x) > 60 else 8
    points = markers(positions(scale, x), y, name, faint(colour, 0.7), size=size)
    if errors is not None:
        points["error_y"] = {
            "array": errors,
            "width": 0,
            "thickness": 1,
            "color": faint(colour, 0.5),
        }
    return Cloud([hovering(points, "%{x}, %{y}")], images)


def facet_cloud(
    fit: Fit,
    scale: Scale,
    facet: Facet,
    window: Window | None = None,
    most: int = MOST_MARKERS,
    logs: Logs = LINEAR,
) -> Cloud:
    """The rows of each of the facet's groups, in that group's colour."""
    if len(fit.dataset) > 2 * most:
        most = 2 * most // max(len(facet.groups), 2)
    x, y, clouds = scale.numbers(fit.dataset.frame[scale.name]), fit.dataset.rates, []
    for group in facet.groups:
        shown = group.holds(fit.encoding.x)
        for axis, (low, high) in (window or {}).items():
            shown &= (low <= (values := x if axis == "x" else y)) & (values <= high)
        rows = np.flatnonzero(shown)
        points = _group_cloud(fit, scale, facet, group, rows, y[rows], most, logs)
        if not points.images:
            points.traces[:0] = _tracks(fit, scale, rows[_is_plain(fit, rows)], _tint(group))
        clouds.append(points)
    return Cloud([t for c in clouds for t in c.traces], [i for c in clouds for i in c.images])


def adjusted_cloud(fit: Fit, position: int, facet: Facet, point: Array, most: int) -> Cloud:
    """As `facet_cloud`, but of partial residuals for a slice through `point`, and of a sample."""
    scale, traces = fit.encoding.inputs[position], []
    most = max(most // len(facet.groups), 1)
    for group in facet.groups:
        rows = some_rows(fit, group.holds(fit.encoding.x), most)
        kept = [position, *dict(group.codes)]
        y = adjusted_readings(fit, rows, point, kept) if len(rows) else np.empty(0)
        traces += _group_cloud(fit, scale, facet, group, rows, y, len(rows) + 1, LINEAR).traces
    name = "Data, adjusted to the held values"
    return Cloud([each | {"name": name} if each["name"] == "Data" else each for each in traces])


def _tint(group: Group) -> str:
    return SERIES[group.shade] if group.name else GREY


def _is_plain(fit: Fit, rows: np.ndarray) -> np.ndarray:
    """Which of `rows` are neither limits nor outliers."""
    return ~fit.is_outlier[rows] & (_sides(fit, rows) == 0)


def _sides(fit: Fit, rows: np.ndarray) -> np.ndarray:
    return np.broadcast_to(fit.encoding.data.readings.side, len(fit.dataset))[rows]


def _group_cloud(
    fit: Fit,
    scale: Scale,
    facet: Facet,
    group: Group,
    rows: np.ndarray,
    y: Array,
    most: int,
    logs: Logs,
) -> Cloud:
    """`rows` at the heights `y`. Limits, outliers and wild readings have marks of their own."""
    dataset, target, name = fit.dataset, fit.encoding.target, fit.dataset.roles.y_error
    x, readings = scale.numbers(dataset.frame[scale.name].iloc[rows]), dataset.rates[rows]
    if scale.kind == "text":
        x = scattered(x, facet.groups.index(group), len(facet.groups), own_rng())
    is_off_chart = (_at_edge(x, scale) != x) | (_at_edge(readings, target) != readings)
    is_outlier, tint = fit.is_outlier[rows], _tint(group)

    sides = np.where(~is_outlier & ~is_off_chart, _sides(fit, rows), np.nan)
    errors = None if name is None else dataset.frame[name].to_numpy(float)[rows[sides == 0]]
    points = cloud(
        x[sides == 0], y[sides == 0], scale, errors, "" if group.name else "Data", most, tint, logs
    )
    if group.codes:
        look = points.traces[0]["marker"]
        size = min(look["size"], 4 if len(dataset) > 300 else 6)
        look |= {"size": size, "symbol": _SYMBOLS[group.shade], "color": faint(tint, 0.55)}
    kinds = (
        (sides == BELOW, "Below this limit", faint(tint, 0.8), "triangle-down-open"),
        (sides == ABOVE, "Above this limit", faint(tint, 0.8), "triangle-up-open"),
        (is_outlier & ~is_off_chart, "Outliers", RED, "x-thin-open"),
        (is_off_chart, "Outliers far off the chart", RED, "diamond-x-open"),
    )
    marks: list[tuple] = [(x[own], y[own], *look) for own, *look in kinds if own.any()]
    if strays := dataset.strays:
        own = group.holds(fit.encoding.encode(strays.frame))
        place = scale.numbers(strays.frame[scale.name])[own], strays.rates[own]
        marks += [(*place, "Wild readings, left out", RED, "diamond-x-open")] * int(own.any())
    for across, up, label, colour, symbol in marks:
        across, up = across[:: (step := 1 + len(up) // most)], up[::step]
        trace = markers(
            positions(scale, _at_edge(across, scale)),
            _at_edge(up, target),
            label,
            colour,
            symbol=symbol,
            size=8,
            line={"width": 1.6},
        )
        texts = [f"{scale.text(a)}, {plain(b, 5)}" for a, b in zip(across, up, strict=True)]
        points.traces.append(hovering(trace | {"text": list(map(literal, texts))}, "%{text}"))
    return points


def _tracks(fit: Fit, scale: Scale, rows: np.ndarray, colour: str) -> list[Trace]:
    """A faint line through each subject's readings, where they follow one another along `scale`."""
    encoding, position = fit.encoding, fit.dataset.x.index(scale.name)
    if not encoding.subject or len(encoding.subject.categories) > _MOST_TRACKS or not len(rows):
        return []
    tracks = subject_tracks(encoding, rows, position)
    moves = sum(np.count_nonzero(np.diff(encoding.x[each, position])) for each in tracks)
    is_course = position in encoding.numeric[:1] and moves > len(rows) / 4
    if not is_course or encoding.family is Bernoulli:
        return []
    order = np.concatenate([np.append(each, each[-1]) for each in tracks])
    heights = fit.dataset.rates[order].astype(float)
    heights[np.cumsum([len(each) + 1 for each in tracks]) - 1] = np.nan  # A gap after each subject.
    x = positions(scale, scale.numbers(fit.dataset.frame[scale.name])[order])
    return [line(x, heights, colour=faint(colour, 0.3), width=0.8)]


def _at_edge(numbers: Array, scale: Scale) -> Array:
    """A wild value would flatten the rest, so its mark stays at the edge of the chart."""
    return numbers if scale.kind == "text" else numbers.clip(scale.low, scale.high)


def scatter_figure(scale: Scale, target: Scale, points: Cloud, facet: Facet, logs: Logs) -> Figure:
    across = column_axis(
        scale,
        padded(scale.low, scale.high, share=0.5 / scale.high if scale.kind == "text" else 0.02),
    )
    traces = [trace | {"showlegend": False} for trace in points.traces]
    traces += [
        markers(
            [None],
            [None],
            shortened(each.name, 24),
            SERIES[each.shade],
            symbol=_SYMBOLS[each.shade],
        )
        for each in facet.groups
        if each.name
    ]
    panel = Panel(
        traces,
        across,
        column_axis(target, padded(target.low, target.high)),
        images=points.images,
        logs=logs,
    )
    return figure(f"{target.name} against {scale.name}.", panel, height=290)


def _density(
    x: Array, y: Array, scale: Scale, most: int, colour: str, logs: Logs
) -> tuple[dict[str, Any], np.ndarray]:
    """An image in which every occupied pixel shows, and the rows that are most alone."""
    x, y = logs.x.decades(x) if logs.x else x, logs.y.decades(y) if logs.y else y
    (left, right), (bottom, top) = padded(x, share=0.002), padded(y, share=0.002)
    # A panel with room for fewer markers is smaller, so its pixels come out as large.
    rows, columns = (int(side * np.sqrt(most / MOST_MARKERS)) for side in (150, 290))
    row = ((top - y) * (rows / (top - bottom))).astype(np.intp).clip(0, rows - 1)
    column = ((x - left) * (columns / (right - left))).astype(np.intp).clip(0, columns - 1)
    pixel = row * columns + column
    counts = np.bincount(pixel, minlength=rows * columns).reshape(rows, columns)

    shade = np.ceil(15 * np.log1p(counts) / np.log1p(counts.max())).astype(np.uint8)
    picture = Image.fromarray(shade).convert("P")
    picture.putpalette(bytes.fromhex(colour[1:]) * 16)
    lightest = 70 if counts.max() > 30 else 150
    darkest = 255 if colour == GREY else 150  # A curve of the same colour must show on it.
    opacities = bytes([0, *np.linspace(lightest * darkest / 255, darkest, 15).astype(int)])
    picture.save(png := io.BytesIO(), "png", transparency=opacities, bits=4)

    company = (81 * uniform_filter(counts.astype(float), 9, mode="constant")).ravel()[pixel]
    lonely = np.flatnonzero(company < 2.5)
    image = {
        "source": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode(),
        "x": positions(scale, [left])[0],
        "y": top,
        "sizex": (right - left) * (1000 if scale.kind == "date" else 1),
        "sizey": top - bottom,
        "sizing": "stretch",
        "layer": "below",
    }
    return image, lonely[
        np.argsort(company[lonely], kind="stable")[: min(_MOST_OUTLIERS, most // 2)]
    ]
