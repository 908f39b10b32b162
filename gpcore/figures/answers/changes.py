"""Steps and kinks: the curve with and without each, over the probability of each location."""

from dataclasses import astuple

import numpy as np
import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.slices import input_position
from gpcore.figures import base
from gpcore.figures.base import RED, Figure, Panel, Trace
from gpcore.figures.curves import with_hover
from gpcore.figures.scenes import Clouds, fit_panel

_MOST_BARS = 300


def changes_table(fit: Fit, answer: questions.Changes) -> pd.DataFrame:
    """A row for each quantity of each change. As text, since a location may be a date."""
    rows = []
    for each, component in zip(answer.changes, fit.changes, strict=True):
        per = f" per {each.per}" * bool(each.per)
        quantities = {
            f"location in {answer.along}": None if each.is_known else each.location,
            f"size, in {fit.encoding.target.label}{per}": each.size,
            f"size, in percent{per}": each.percent,
            f"total effect on {fit.dataset.y} since": each.total,
        }
        for name, found in quantities.items():
            if found:
                texts = found.texts()
                if found is each.location:
                    best, *ends = component.scale.numbers(astuple(found))
                    gap = component.gap_text(float(component.scale.standardise(best)))
                    texts = [gap, *map(component.scale.words, ends)]
                rows.append((component.name, name, *(t.replace(",", "") for t in texts)))
    table = pd.DataFrame(rows, columns=["change", "quantity", "estimate", "lower", "upper"])
    return table if len(answer.changes) > 1 else table.drop(columns="change")


def changes_figure(fit: Fit, answer: questions.Changes, clouds: Clouds | None) -> Figure:
    scale = fit.encoding.inputs[input_position(fit.encoding, answer.along)]
    panel = fit_panel(fit, scale.name, answer.at, answer.level, (), clouds)
    for each in answer.changes:
        x = base.places(scale, each.without["x"])
        mean, lower, upper = each.without[["mean", "lower", "upper"]].to_numpy().T
        if len(answer.changes) == 1:  # Several would hide each other.
            panel.traces[:0] = base.band(x, lower, upper, "", RED, 0.16)
        panel.traces.append(base.line(x, mean, "Without the change", RED, dash="dot", width=2))
        panel.y["range"] = base.padded(panel.y["range"], base.padded(mean), share=0)
    sought = [_chance_bars(scale, each) for each in answer.changes if not each.is_known]
    if not sought:
        return with_hover(base.figure(answer.sentence, panel, height=350))
    across = panel.x | {"anchor": "y2", "matches": "x"}
    chance = base.axis("Chance", tickformat=".0%", domain=[0, 0.22], anchor="x2", nticks=3)
    panel.x = panel.x | {"title": {"text": ""}, "showticklabels": False}
    panel.y |= {"domain": [0.28, 1]}
    figure = base.figure(answer.sentence, panel, Panel(sought, across, chance), height=390)
    del figure["layout"]["grid"]  # The panels have their own, unequal heights.
    return with_hover(figure)


def _chance_bars(scale: Scale, change: questions.Change) -> Trace:
    """A spike at each of the likeliest locations."""
    likeliest = change.chances.nlargest(_MOST_BARS, "chance")
    likeliest = likeliest[likeliest["chance"] > likeliest["chance"].max() / 500]
    x, chances = base.places(scale, likeliest["x"]), likeliest["chance"].to_numpy()
    stems = {"array": np.zeros(len(x)), "arrayminus": chances, "width": 0, "color": RED}
    dots = base.markers(x, chances, "Chance that it lies here", RED, size=5) | {"error_y": stems}
    return base.hovering(dots, "%{x}: %{y:.1%}")
