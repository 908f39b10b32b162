"""Prior draws, and the kernel behind them."""

from typing import Any

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.curve import Path
from gpcore.arrays import Array
from gpcore.figures import base
from gpcore.figures.base import SERIES, Figure, Panel


def draws_figure(
    path: Path, target: Scale, draws: list[Array], titles: list[str], heights: Array
) -> Figure:
    """One panel of draws for each title."""
    x = base.positions(path.scale, path.numbers)
    panels = [
        Panel(
            [
                base.line(x, draw, colour=SERIES[i % len(SERIES)], width=1.7)
                for i, draw in enumerate(each)
            ],
            base.column_axis(path.scale, path.ends),
            base.axis("" if place else base.shortened(target.label), range=list(heights)),
            base.literal(title),
        )
        for place, (each, title) in enumerate(zip(draws, titles, strict=True))
    ]
    return base.figure(
        "Functions drawn from the prior, at three settings.", *panels, height=350, gap=0.1
    )


def kernel_figure(titles: list[str], curves: list[tuple[Array, Array]], x_title: str) -> Figure:
    traces = [
        base.hovering(
            base.line(*curve, base.literal(title), colour, dash=dash), "%{x:.3~g}: %{y:.3~g}"
        )
        for title, curve, colour, dash in zip(
            titles, curves, SERIES, ("dot", "solid", "dash"), strict=False
        )
    ]
    panel = Panel(traces, base.axis(base.literal(x_title)), base.axis("Covariance"))
    return base.figure("The kernel's covariance against distance.", panel, height=330)


def matrix_figure(matrix: Array, labels: list[str], title: str) -> Figure:
    rows = list(range(len(matrix)))
    heat = {
        "type": "heatmap",
        "z": matrix,
        "zmin": min(0.0, float(matrix.min())),
        "colorscale": [[0, "#eef5fc"], [1, "#0b5394"]],
        "showscale": False,
        "texttemplate": "%{z:.2f}",
        "xgap": 2,
        "ygap": 2,
    }
    ticks: dict[str, Any] = {
        "tickvals": rows,
        "ticktext": [base.shortened(each, 12) for each in labels],
        "showgrid": False,
    }
    panel = Panel(
        [base.hovering(heat, "%{z:.4f}")],
        base.axis(base.shortened(title), **ticks),
        base.axis(autorange="reversed", **ticks),
    )
    return base.figure("The kernel matrix of the first rows.", panel, height=330)
