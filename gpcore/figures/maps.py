"""A fit over two inputs, in colours, under its readings."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.grid import Grid
from gpcore.arrays import Array, own_rng
from gpcore.figures import base
from gpcore.figures.base import Figure, Panel, Trace

ESTIMATE, UNCERTAINTY, CHANCE = "Estimate", "Uncertainty", "Chance above a limit"
SIDE = 110  # cells along the longer edge
_MOST_MARKERS = 1500
_LEVELS = 12


@dataclass(frozen=True)
class _Colours:
    """A scale of colours between two values, which is logarithmic if they are skewed."""

    low: float
    high: float
    is_log: bool = False

    @classmethod
    def of(cls, values: Array) -> Self:
        """The highest and lowest few do not stretch it."""
        values = values[np.isfinite(values)]
        low, middle, high = np.quantile(values, [0.02, 0.5, 0.98]) if len(values) else (0, 0, 1)
        return cls(
            low, high if high > low else low + 1, low > 0 and high - middle > 2.5 * (middle - low)
        )

    def __call__(self, values: Any) -> Array:
        return np.log10(np.maximum(values, self.low / 10)) if self.is_log else np.asarray(values)

    def axis(self, title: str, scale: str, **bar: Any) -> dict[str, Any]:
        if self.is_log:
            ticks = np.unique([float(f"{v:.2g}") for v in np.geomspace(self.low, self.high, 6)])
            bar |= {"tickvals": self(ticks), "ticktext": [f"{each:,g}" for each in ticks]}
        bar |= {"title": {"text": title, "side": "right"}, "thickness": 12, "outlinewidth": 0}
        low, high = self([self.low, self.high]).tolist()
        return {"cmin": low, "cmax": high, "colorscale": scale, "colorbar": bar}


def map_figure(grid: Grid, layer: str = ESTIMATE, limit: float = 0.0, height: int = 450) -> Figure:
    fit, name = grid.fit, base.shortened(grid.fit.encoding.target.label, 30)
    if layer == ESTIMATE:
        values = grid.estimate
        # Outcomes are all at the ends of the scale, and zeros would rule out logs.
        colours = _Colours.of(values if fit.model.likelihood.is_discrete else fit.dataset.rates)
        axis = colours.axis(name, "Viridis")
    elif layer == UNCERTAINTY:
        colours = _Colours.of(values := grid.uncertainty)
        axis = colours.axis(f"SD of the estimate of {name}", "Cividis")
    else:
        values, colours = grid.chance_above(limit), _Colours(0.0, 1.0)
        axis = colours.axis(f"Chance that {name} is above {limit:,g}", "Reds", tickformat=".0%")
    across, up = (fit.encoding.inputs[i] for i in grid.positions)
    panel = Panel(
        [
            *_surface(grid, values, colours),
            *_readings(grid, colours if layer == ESTIMATE else None),
        ],
        base.axis(base.shortened(across.name), showgrid=False, constrain="domain", minexponent=8),
        base.axis(base.shortened(up.name), showgrid=False, constrain="domain", minexponent=8),
    )
    panel.x["range"] = list(base.positions(across, grid.across[[0, -1]]))
    panel.y["range"] = list(base.positions(up, grid.up[[0, -1]]))
    if (place := fit.encoding.coordinates) and place.positions == grid.positions:
        panel.y |= {"scaleanchor": "x", "scaleratio": place.aspect}
    alt = f"A map of {fit.dataset.y} over {across.name} and {up.name}: {layer.lower()}."
    figure = base.figure(alt, panel, height=height)
    figure["layout"]["coloraxis"] = axis
    return figure


def map_figure_of(fit: Fit) -> Figure:
    """The estimate, for a fit that has coordinates."""
    return map_figure(Grid.of_map(fit, SIDE))


def _surface(grid: Grid, values: Array, colours: _Colours) -> list[Trace]:
    """As columns of cells, whose heights a slider can blend."""
    scales = (grid.fit.encoding.inputs[i] for i in grid.positions)
    cells = zip("xy", scales, np.meshgrid(grid.across, grid.up), strict=True)
    surface: Trace = {key: base.positions(scale, z.ravel()) for key, scale, z in cells}
    surface |= {"z": colours(values).ravel(), "connectgaps": False}
    low, high = colours([colours.low, colours.high]).tolist()
    heat = surface | {
        "type": "heatmap",
        "name": "Map",
        "coloraxis": "coloraxis",
        "hoverongaps": False,
    }
    levels = {"start": low, "end": high, "size": (high - low) / _LEVELS, "coloring": "none"}
    lines = {"type": "contour", "contours": levels, "line": {"color": "rgba(255,255,255,0.45)"}}
    return [
        base.hovering(heat, "%{x:.6~r}, %{y:.6~r}: %{customdata:.3~r}")
        | {"customdata": values.ravel()},
        surface | lines | {"showlegend": False, "hoverinfo": "skip"},
    ]


def _readings(grid: Grid, colours: _Colours | None) -> list[Trace]:
    """In the map's own colours, or without `colours` as plain dots."""
    encoding = grid.fit.encoding
    rows = own_rng().permutation(len(encoding.x))[:_MOST_MARKERS]
    x, y = (
        base.positions(encoding.inputs[i], encoding.inputs[i].restore(encoding.x[rows, i]))
        for i in grid.positions
    )
    readings, size = encoding.dataset.rates[rows], 8 if len(rows) < 400 else 4
    look: dict[str, Any] = {"size": size, "line": {"width": size / 10, "color": "#222"}}
    look |= (
        {"color": colours(readings), "coloraxis": "coloraxis"} if colours else {"size": size / 2}
    )
    some = f" ({len(rows):,} of {len(encoding.x):,})" * (len(rows) < len(encoding.x))
    dots = base.markers(x, y, f"Readings{some}", "white", **look)
    # Plotly would draw the key of coloured dots in black, which a dark page hides.
    key = base.markers([None], [None], dots["name"], size=7)
    dots = base.hovering(dots, "Reading: %{customdata[0]:.4~r}", readings)
    return [dots | {"showlegend": False}, key]
