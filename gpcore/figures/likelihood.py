"""The map of the log marginal likelihood."""

from collections.abc import Sequence

import numpy as np

from gpcore.analysis.wording import plain
from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import Figure, Panel, Trace
from gpcore.model.surface import Surface

_PALE = [[0, "#8f9bc4"], [0.6, "#9fd8c0"], [1, "#fde725"]]  # Dark numbers are legible on it.
_OUTLINE = {"width": 1.5, "color": "#111"}


def _edges(centres: Array) -> Array:
    """Cell borders, midway between the centres on a log scale."""
    logs = np.log(centres)
    padded = np.concatenate([[2 * logs[0] - logs[1]], logs, [2 * logs[-1] - logs[-2]]])
    return np.exp((padded[1:] + padded[:-1]) / 2)


def _heat(surface: Surface) -> Trace:
    """Colour follows the log of the fall from the best score, which resolves the top."""
    scores, best = surface.scores.T, surface.scores.max()
    shade = -np.log10(1 + best - scores)
    lowest = min(float(np.quantile(shade, 0.15)), -0.5)
    falls = np.array([0, 2, *10.0 ** np.arange(1, 12)])
    falls = falls[falls < 10**-lowest]
    heat = {
        "type": "heatmap",
        "x": _edges(surface.first.values),
        "y": _edges(surface.second.values),
        "z": shade,
        "zmin": lowest,
        "zmax": 0,
        "colorscale": "Viridis",
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "xpad": 4,
            "tickvals": -np.log10(1 + falls),
            "ticktext": ["best", *(f"−{fall:,.0f}" for fall in falls[1:])],
        },
    }
    hover = "%{customdata[0]:.3~g}, %{customdata[1]:.3~g}<br>score %{customdata[2]:,.2f}"
    return base.hovering(
        heat, hover, *np.meshgrid(surface.first.values, surface.second.values), scores
    )


def map_figure(
    surface: Surface,
    titles: Sequence[str],
    current: Sequence[float],
    optima: list[tuple[int, int]],
    weighted: Array,
    with_numbers: bool,
) -> Figure:
    """`weighted` has a row (x, y, weight) for each setting that predictions average over."""
    across, up = surface.first.values, surface.second.values
    x, y = across[[i for i, _ in optima]], up[[j for _, j in optima]]
    heat = _heat(surface)
    traces = [heat]
    if len(weighted) and not with_numbers:
        sizes = 4 + 22 * np.sqrt(weighted[:, 2])
        dots = base.markers(
            weighted[:, 0],
            weighted[:, 1],
            "Averaged",
            base.faint(base.PINK, 0.8),
            size=sizes,
            line=_OUTLINE,
        )
        traces.append(base.hovering(dots, "weight %{customdata[0]:.1%}", weighted[:, 2]))
    panel = Panel(traces, *_axes(surface, titles, with_numbers))
    if with_numbers:
        heat["text"] = [[f"{score:.2f}" for score in row] for row in surface.scores.T]
        heat |= {"texttemplate": "%{text}", "textfont": {"color": "#111"}}
        brief = [[plain(score, 4) for score in row] for row in surface.scores.T]
        font = {"color": "#111", "size": 66 / max(len(text) for row in brief for text in row)}
        heat |= {"colorscale": _PALE, "showscale": False}
        heat["meta"] = {"narrow": {"text": brief, "textfont": font}}
        panel.shapes = [
            *_frame(surface, (x[0], y[0]), "Best cell", {"color": base.RED, "width": 3}),
            *_frame(surface, current, "Current", {"color": "#111", "width": 2, "dash": "dot"}),
        ]
    else:
        star = {"symbol": "star", "size": 14, "line": _OUTLINE}
        traces.append(base.markers(x[:1], y[:1], "Best cell", base.RED, **star))
        if len(x) > 1:
            diamond = {"symbol": "diamond", "size": 10, "line": _OUTLINE}
            traces.append(base.markers(x[1:], y[1:], "Other optima", base.ORANGE, **diamond))
        ring = {"symbol": "circle-open", "size": 20, "line": {"width": 3}}
        traces.append(base.markers(current[:1], current[1:], "Current", base.PINK, **ring))
    return base.figure("A heatmap of the log marginal likelihood.", panel, height=430)


def _frame(surface: Surface, at: Sequence[float], name: str, line: dict) -> list[dict]:
    """The border of the cell whose setting is `at`, if there is one. It hides no number."""
    shape: dict = {"type": "rect", "name": name, "showlegend": True, "line": line}
    for letter, axis, value in zip("xy", (surface.first, surface.second), at, strict=True):
        if not len(cell := np.flatnonzero(np.isclose(axis.values, value))):
            return []
        shape[f"{letter}0"], shape[f"{letter}1"] = _edges(axis.values)[cell[0] : cell[0] + 2]
    return [shape]


def _axes(surface: Surface, titles: Sequence[str], every_cell: bool) -> tuple[dict, dict]:
    across, up = (
        base.axis(base.shortened(title), type="log", showgrid=False)
        | {"range": list(np.log10(_edges(axis.values)[[0, -1]]))}
        | _ticks(axis.values, every_cell)
        for title, axis in zip(titles, (surface.first, surface.second), strict=True)
    )
    return across, up


def _ticks(values: Array, every_cell: bool) -> dict:
    if not every_cell:
        steps = (
            [1]
            if values[-1] > 3000 * values[0]
            else [1, 3]
            if values[-1] > 20 * values[0]
            else [1, 2, 3, 5, 7]
        )
        ticks = np.outer(10.0 ** np.arange(-12, 13), steps).ravel()
        values = ticks[(values[0] <= ticks) & (ticks <= values[-1])]
    return (
        {"tickvals": values, "ticktext": [f"{each:g}" for each in values]}
        if len(values) > 1
        else {}
    )
