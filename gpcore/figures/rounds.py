"""An experiment's runs and its best so far, round by round."""

import numpy as np
import pandas as pd

from gpcore.analysis.data.scale import Scale
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREEN, GREY, Figure, Panel
from gpcore.figures.cloud import MOST_MARKERS


def rounds_figure(history: pd.DataFrame, target: Scale, height: int) -> Figure:
    """`history` is as `run_history` gives it."""
    best = history.groupby("round")["best row"].last().loc[lambda rows: rows >= 0]
    readings = history["reading"].loc[best].to_numpy()
    line = base.line(best.index.to_numpy(float), readings, "Best so far", GREEN)
    line |= {"mode": "lines+markers", "marker": {"size": 10, "symbol": "diamond"}}
    traces = [base.hovering(line, "After round %{x}: %{y:.5~g}")]

    # The latest are kept: a large first table would crowd them out.
    shown = history.tail(MOST_MARKERS)
    for is_within, name, colour, symbol in (
        (True, "Runs", BLUE, "circle"),
        (False, "Outside the limits", GREY, "x-thin-open"),
    ):
        if len(runs := shown[shown["is within"] == is_within]):
            x, y = runs["round"].to_numpy(float), runs["reading"].to_numpy()
            dots = base.markers(x, y, name, colour, symbol=symbol, size=7, opacity=0.7)
            traces.insert(-1, base.hovering(dots, "Round %{x}: %{y:.5~g}"))
    first, last = history["round"].min(), history["round"].max()
    across = base.axis("Round", range=[first - 0.4, last + 0.4], dtick=int(np.ceil(last / 12)) or 1)
    panel = Panel(traces, across, base.column_axis(target))
    return base.figure("Each round's readings, and the best so far.", panel, height=height)
