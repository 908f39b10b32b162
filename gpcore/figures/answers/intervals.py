"""Estimates in rows, each with its interval: all pairs of groups, and the effects of the inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures import base
from gpcore.figures.base import BLUE, GREY, Figure, Panel

_MOST_ROWS = 21  # all pairs of seven groups


def gap_title(fit: Fit, title: str) -> str:
    """Differences between chances are in percentage points, as in the sentences."""
    quantity = fit.encoding.quantity
    return title + f" ({quantity.gap_unit})" * (quantity.factor != 1)


def table_as_told(fit: Fit, answer: questions.Pairs | questions.Effects) -> pd.DataFrame:
    """In the unit of the sentences."""
    table, name = answer.table.copy(), "effect" if "effect" in answer.table else "difference"
    table[[name, "lower", "upper"]] *= fit.encoding.quantity.factor
    return table.rename(columns={name: gap_title(fit, name)})


def interval_panel(names: Sequence[str], values: Any, title: str, with_zero: bool = True) -> Panel:
    """`values` has a row for each name: the estimate and its limits.

    With zero marked, an interval that holds it is grey.
    """
    middle, lower, upper = np.asarray(values, dtype=float).T
    rows, traces = np.arange(float(len(names))), []
    is_open = (lower <= 0) & (upper >= 0) & with_zero
    looks = (
        (~is_open, "Credibly not zero" * with_zero, BLUE, "circle"),
        (is_open, "Could be zero", GREY, "circle-open"),
    )
    for own, name, colour, symbol in (each for each in looks if each[0].any()):
        arms = {"array": (upper - middle)[own], "arrayminus": (middle - lower)[own]}
        dots = base.markers(middle[own], rows[own], name, colour, size=10, symbol=symbol)
        dots["error_x"] = arms | {"color": colour, "thickness": 2.5, "width": 0}
        hover = "%{x:.4~g} (%{customdata[0]:.4~g} to %{customdata[1]:.4~g})"
        traces.append(base.hovering(dots, hover, lower[own], upper[own]))
    labels = [base.shortened(name, 48) for name in names]
    return Panel(
        traces,
        base.axis(
            base.shortened(title, 80),
            range=base.padded(lower, upper, 0 if with_zero else middle),
        ),
        base.axis(tickvals=list(rows), ticktext=labels, range=[len(rows) - 0.4, -0.6]),
        shapes=[base.rule(x=0)] * with_zero,
    )


def _figure(answer: questions.Answer, names: list[str], values: np.ndarray, title: str) -> Figure:
    """Of very many rows, those that are furthest from zero for their width."""
    clarity = np.abs(values[:, 0]) / (values[:, 2] - values[:, 1] + 1e-300)
    shown = np.sort(np.argsort(-clarity, kind="stable")[:_MOST_ROWS])
    panel = interval_panel([names[i] for i in shown], values[shown], title)
    if len(shown) < len(names):
        panel.title = f"The {len(shown)} clearest of {len(names):,}; the table has all"
    return base.figure(answer.sentence, panel, height=min(110 + 30 * len(shown), 430))


def pairs_figure(fit: Fit, answer: questions.Pairs) -> Figure:
    table, scale = answer.table, fit.encoding.inputs[fit.dataset.x.index(answer.by)]
    first, second = (map(scale.text, scale.numbers(table[side])) for side in ("first", "second"))
    names = [f"{one} − {other}" for one, other in zip(first, second, strict=True)]
    values = table[["difference", "lower", "upper"]].to_numpy()
    title = gap_title(fit, f"Difference in {fit.encoding.target.label}, by {answer.by}")
    return _figure(answer, names, fit.encoding.quantity.factor * values, title)


def effects_figure(fit: Fit, answer: questions.Effects) -> Figure:
    table = answer.table
    names = [f"{row.input}: {row.comparison}" for row in table.itertuples()]
    values = table[["effect", "lower", "upper"]].fillna(0).to_numpy()  # for an input left out
    title = gap_title(fit, f"Effect on {fit.encoding.target.label}")
    return _figure(answer, names, fit.encoding.quantity.factor * values, title)
