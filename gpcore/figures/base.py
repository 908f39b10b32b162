"""The palette, and the pieces of which every figure is made."""

import base64
import html
import json
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpcore.analysis.data.quantity import Quantity
from gpcore.analysis.data.scale import Scale
from gpcore.arrays import Array
from gpcore.figures.logarithmic import LINEAR, Logs

type Figure = dict[str, Any]
type Trace = dict[str, Any]

# After Okabe and Ito, in shades that stand out on a light and on a dark page.
BLUE, ORANGE, GREEN, PINK, RED, SKY = (
    "#1f83d4",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
GREY = "#858b94"
SERIES = (BLUE, ORANGE, GREEN, PINK, RED, SKY)
_GRID = "rgba(133,139,148,0.18)"


def literal(text: object) -> str:
    """`text` for any place where plotly reads tags or templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shortened(text: object, length: int = 45) -> str:
    text = str(text)
    return literal(text if len(text) <= length else text[: length - 1] + "…")


def faint(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity})"


def line(x: Any, y: Any, name: str = "", colour: str = BLUE, **style: Any) -> Trace:
    """A line; it is in the legend if it has a name. `style` is plotly's, such as dash="dot"."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": name,
        "showlegend": bool(name),
        "hoverinfo": "skip",
        "line": {"color": colour, "width": 2.2, **style},
    }


def lines(x: Array, ys: Array, name: str = "", colour: str = GREY, **style: Any) -> Trace:
    """Many lines over one x as a single trace, which is much quicker to draw."""
    broken = np.column_stack([ys, np.full(len(ys), np.nan)])
    return line(np.tile(np.append(x, x[-1]), len(ys)), broken.ravel(), name, colour, **style)


def markers(x: Any, y: Any, name: str = "", colour: str = GREY, **style: Any) -> Trace:
    return line(x, y, name) | {"mode": "markers", "marker": {"color": colour, "size": 6, **style}}


def band(
    x: Any, lower: Array, upper: Array, name: str = "", colour: str = BLUE, opacity: float = 0.32
) -> list[Trace]:
    fill = {"fill": "tonexty", "fillcolor": faint(colour, opacity)}
    return [line(x, lower, width=0), line(x, upper, name, width=0) | fill]


def key(name: str, colour: str, **style: Any) -> Trace:
    """An entry in the legend, for what is drawn in several colours or as a shape."""
    return line([None], [None], name, colour, **style)


def hovering(trace: Trace, template: str, *columns: Any) -> Trace:
    """`trace` with hover text, in which %{customdata[i]} is a value of the i-th column."""
    extra = {"customdata": np.stack(columns, axis=-1)} if columns else {}
    return trace | extra | {"hoverinfo": None, "hovertemplate": f"{template}<extra></extra>"}


def positions(scale: Scale, numbers: Any) -> np.ndarray:
    """Where a column's numbers lie on its axis."""
    numbers = np.asarray(numbers, dtype=float)
    return scale.values(numbers) if scale.kind == "date" else numbers


def places(scale: Scale, values: Any) -> np.ndarray:
    """Where a column's own values lie on its axis."""
    return positions(scale, scale.numbers(values))


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    """An axis. `title` must be `literal` already."""
    look = {"gridcolor": _GRID, "zeroline": False, "automargin": True}
    look |= {"exponentformat": "e", "minexponent": 6}
    return look | {"title": {"text": title, "standoff": 8}} | settings


def column_axis(scale: Scale, ends: ArrayLike | None = None) -> dict[str, Any]:
    """The axis of a column, in its own numbers, dates or categories."""
    settings: dict[str, Any] = {"type": "date" if scale.kind == "date" else "linear"}
    if ends is not None:
        settings["range"] = list(positions(scale, ends))
    if scale.kind == "text":
        shown = range(0, len(scale.categories), 1 + len(scale.categories) // 30)
        settings["tickvals"] = list(shown)
        settings["ticktext"] = [shortened(scale.categories[i], 14) for i in shown]
    return axis(shortened(scale.label), **settings)


def in_percent(quantity: Quantity) -> dict[str, Any]:
    """Settings for the target's axis: chances and shares are in percent, as in the sentences."""
    return {"tickformat": ".3~%"} if quantity.factor == 100 else {}


def padded(*values: Any, share: float = 0.05) -> list[float]:
    """A range that holds all of `values`, with a margin."""
    low, high = min(np.min(each) for each in values), max(np.max(each) for each in values)
    margin = share * ((high - low) or abs(high) or 1.0)
    return [float(low - margin), float(high + margin)]


def rule(x: Any = None, y: Any = None, colour: str = GREY, dash: str = "dot") -> dict[str, Any]:
    """A broken line across a panel, at x or at y."""
    across = {"yref": "y domain", "x0": x, "x1": x, "y0": 0, "y1": 1}
    along = {"xref": "x domain", "y0": y, "y1": y, "x0": 0, "x1": 1}
    style = {"color": colour, "width": 1.5, "dash": dash}
    return {"type": "line", "line": style} | (along if x is None else across)


def stretch(ends: np.ndarray, colour: str) -> dict[str, Any]:
    """A shaded range of x."""
    box = {"type": "rect", "yref": "y domain", "x0": ends[0], "x1": ends[1], "y0": 0, "y1": 1}
    return box | {"fillcolor": faint(colour, 0.12), "line": {"width": 0}, "layer": "below"}


@dataclass
class Panel:
    traces: list[Trace]
    x: dict[str, Any]
    y: dict[str, Any]
    title: str = ""
    shapes: list[dict[str, Any]] = field(default_factory=list)
    images: list[dict[str, Any]] = field(default_factory=list)
    logs: Logs = LINEAR  # All but the images are given as if the axes were linear.

    def on_its_axes(self) -> Panel:
        panel = replace(self, logs=LINEAR)
        for name, log in self.logs._asdict().items():
            if log:
                setattr(panel, name, log.axis(getattr(self, name)))
                panel.traces = [log.trace(each, name) for each in panel.traces]
                panel.shapes = [log.shape(each, name) for each in panel.shapes]
        return panel


def figure(alt: str, *panels: Panel, height: int = 420, columns: int = 3, gap: float = 0) -> Figure:
    """Panels in a grid, `height` pixels to a row, under one legend. `alt` describes it."""
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    data: list[Trace] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": [], "images": []}
    named = set()  # A name is in the legend once.
    for number, panel in enumerate(map(Panel.on_its_axes, panels), 1):
        suffix = str(number) if number > 1 else ""
        layout[f"xaxis{suffix}"], layout[f"yaxis{suffix}"] = panel.x, panel.y
        for trace in panel.traces:
            placed = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            data.append(
                trace | placed | ({"showlegend": False} if trace.get("name") in named else {})
            )
            if trace.get("showlegend"):
                named.add(trace["name"])
        titles = [_panel_title(panel.title)] if panel.title else []
        for kind, items in (
            ("annotations", titles),
            ("shapes", panel.shapes),
            ("images", panel.images),
        ):
            layout[kind] += [_referred(item, suffix) for item in items]
    has_legend = any(each.get("showlegend") for each in (*data, *layout["shapes"]))
    if len(panels) > 1:
        gaps = {"xgap": gap or 0.09 + 0.045 * columns, "ygap": min(95 / height, 0.45)}
        layout["grid"] = {"rows": rows, "columns": columns, "pattern": "independent"} | gaps
    top = 12 + 26 * has_legend + 22 * bool(layout["annotations"])
    return {
        "data": data,
        "layout": layout
        | {
            "height": height * rows,
            "margin": {"l": 55, "r": 12, "t": top, "b": 45},
            "showlegend": has_legend,
            "legend": _LEGEND,
            "meta": {"alt": alt, "panels": len(panels)},
        },
    }


_LEGEND = {
    "orientation": "h",
    "yref": "container",
    "y": 1,
    "yanchor": "top",
    "x": 0,
    "traceorder": "normal",
    "bgcolor": "rgba(0,0,0,0)",
    "itemclick": False,
    "itemdoubleclick": False,
}


def _panel_title(text: str) -> dict[str, Any]:
    place = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1}
    return place | {
        "text": f"<b>{text}</b>",
        "xanchor": "left",
        "yanchor": "bottom",
        "showarrow": False,
    }


def _referred(item: dict[str, Any], suffix: str) -> dict[str, Any]:
    """`item` tied to the axes of the panel with this suffix."""
    return item | {f"{c}ref": c + suffix + item.get(f"{c}ref", c)[1:] for c in "xy"}


def typed_array(values: np.ndarray, dtype: str = "f8") -> dict[str, str]:
    """Plotly's binary form of an array."""
    data = base64.b64encode(np.ascontiguousarray(values, dtype=f"<{dtype}").tobytes()).decode()
    return {"dtype": dtype, "bdata": data, "shape": ",".join(map(str, values.shape))}


def to_json(figure: Figure) -> str:
    def encode(value: Any) -> Any:
        # Dates go as text: plotly would shift a number by the browser's time zone.
        if value.dtype.kind == "M":
            return np.datetime_as_string(value, unit="us").tolist()
        is_numeric = value.dtype.kind in "fiu" and value.ndim and value.size
        return typed_array(value) if is_numeric else value.tolist()

    return json.dumps(figure, default=encode, separators=(",", ":"))
