"""Several groups in one panel, each in its own colour, and a panel for each of many."""

from collections.abc import Sequence

import numpy as np

from gpcore.analysis.data.scale import Scale
from gpcore.analysis.views.curve import Curve
from gpcore.analysis.views.groups import Group
from gpcore.figures import base, categories
from gpcore.figures.base import GREY, SERIES, Figure, Panel, Trace


def group_traces(
    groups: Sequence[Group], curves: Sequence[Curve], width: str, banded: Sequence[bool]
) -> tuple[list[Trace], list[Trace]]:
    """The bands, which go under the points, and the means, which go over them."""
    bands, means = [], []
    for place, (group, curve, has_band) in enumerate(zip(groups, curves, banded, strict=True)):
        x = base.positions(curve.path.scale, curve.path.numbers)
        colour, name = SERIES[group.shade], base.shortened(group.name, 24)
        if curve.path.scale.kind == "text":
            by = categories.offset(place, len(groups))
            bands.append(categories.intervals(curve.band, "", colour, 4, by))
            if curve.reading_band:
                bands.append(categories.intervals(curve.reading_band, "", colour, 1.2, by))
            means.append(categories.means(curve, name, colour, by))
            continue
        if has_band:
            bands += base.band(x, *curve.band, "", colour, 0.2)
        if has_band and curve.reading_band:
            bands.append(base.lines(x, np.array(curve.reading_band), "", colour, **_OUTLINE))
        mean = base.line(x, curve.mean, name, colour, width=2.6 if has_band else 1.3)
        hover = f"{name}: %{{y:.4~g}} (%{{customdata[0]:.4~g}} to %{{customdata[1]:.4~g}})"
        means.append(base.hovering(mean | {"legendrank": group.shade}, hover, *curve.band))
    keys = [base.key(f"Curve, {width}", base.faint(GREY, 0.35), width=10)]
    if curves[0].reading_band:
        keys.append(base.key(f"New reading, {width}", GREY, **_OUTLINE))
    return bands, means + keys


_OUTLINE: dict = {"width": 1.2, "dash": "dot"}


def multiples_figure(panels: list[Panel], scale: Scale, target: Scale, height: int) -> Figure:
    """Panels on the same axes, which are labelled only at the edges."""
    columns = next(across for across in range(1, 100) if len(panels) <= across * max(across - 1, 1))
    columns = 2 if len(panels) == 4 else columns
    rows = -(-len(panels) // columns)
    heights = base.padded(*(each.y["range"] for each in panels), share=0)
    for place, panel in enumerate(panels):
        is_left, is_last = not place % columns, place >= len(panels) - columns
        is_middle = place // columns == (rows - 1) // 2
        panel.y |= base.axis(
            base.shortened(target.label) * (is_left and is_middle),
            range=heights,
            showticklabels=is_left,
        )
        panel.x |= {"showticklabels": is_last} | ({"nticks": 4} if columns > 3 else {})
        if place < (rows - 1) * columns:
            panel.x |= {"title": {"text": ""}}
    alt = f"The data and the fitted {target.name} against {scale.name}, in a panel for each group."
    figure = base.figure(alt, *panels, height=height // rows, columns=columns, gap=0.08)
    figure["layout"]["grid"]["ygap"] = 0.08 * rows
    return figure
