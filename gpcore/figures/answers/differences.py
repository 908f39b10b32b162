"""The difference between two settings: along an input, or as one interval."""

from dataclasses import astuple

import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.answers.questions.settings import Setting
from gpcore.analysis.fitted.fit import Fit
from gpcore.figures import base
from gpcore.figures.answers.intervals import gap_title, interval_panel
from gpcore.figures.base import BLUE, GREEN, RED, Figure, Panel
from gpcore.figures.curves import with_hover


def _names(fit: Fit, answer: questions.Difference) -> tuple[str, str]:
    """Each setting, by what tells it from the other."""
    settings = (Setting.of(fit.encoding, each) for each in (answer.first, answer.second))
    one, other = ([each.text_of(i) for i in each.positions] for each in settings)
    first, second = (
        ", ".join(text for text in own if text not in rest) or "all rows"
        for own, rest in ((one, other), (other, one))
    )
    return first, second


def difference_table(fit: Fit, answer: questions.Difference) -> pd.DataFrame:
    unit = " (%)" * (fit.encoding.quantity.factor != 1)
    names = [*(each + unit for each in _names(fit, answer)), gap_title(fit, "difference"), "ratio"]
    factor = fit.encoding.quantity.factor
    told = [each * factor for each in (*answer.means, answer.difference)]
    estimates = zip(names, [*told, answer.ratio], strict=True)
    rows = [(name, *astuple(each)) for name, each in estimates if each]
    return pd.DataFrame(rows, columns=["quantity", "estimate", "lower", "upper"])


def difference_figure(fit: Fit, answer: questions.Difference) -> Figure:
    names, label = _names(fit, answer), fit.encoding.target.label
    if answer.band is not None:
        return with_hover(base.figure(answer.sentence, _band_panel(fit, answer), height=350))
    means = interval_panel(names, [astuple(each) for each in answer.means], label, with_zero=False)
    means.x |= base.in_percent(fit.encoding.quantity)
    told = astuple(answer.difference * fit.encoding.quantity.factor)
    gap = interval_panel(["The first less the second"], [told], _gap_axis(fit))
    return base.figure(answer.sentence, means, gap, height=165, columns=1)


def _gap_axis(fit: Fit) -> str:
    is_of_chances = fit.encoding.quantity.factor != 1
    return gap_title(fit, "Difference" + f" in {fit.encoding.target.label}" * (not is_of_chances))


def _band_panel(fit: Fit, answer: questions.Difference) -> Panel:
    assert answer.band is not None and answer.along is not None
    scale = fit.encoding.inputs[fit.dataset.x.index(answer.along)]
    x = base.places(scale, answer.band["x"])
    told = fit.encoding.quantity.factor * answer.band[["difference", "lower", "upper"]]
    gap, lower, upper = told.to_numpy().T
    hover = "%{x}<br>%{y:.4~g} (%{customdata[0]:.4~g} to %{customdata[1]:.4~g})"
    traces = [
        *base.band(x, lower, upper, f"{100 * answer.level:g}% band, for the whole range at once"),
        base.hovering(base.line(x, gap, "Difference", BLUE), hover, lower, upper),
    ]
    shapes = [base.rule(y=0)]
    for stretches, way, colour in (answer.higher, "higher", GREEN), (answer.lower, "lower", RED):
        strip = {"y1": 0.035, "fillcolor": colour}  # A full shade would tint the band.
        shapes += [
            base.stretch(base.places(scale, each), colour) | strip for each in stretches[:60]
        ]
        traces += [base.key(f"Credibly {way}", colour, width=8)] * bool(stretches)
    return Panel(
        traces,
        base.column_axis(scale, base.padded(scale.numbers(answer.band["x"]), share=0.01)),
        base.axis(
            base.shortened(_gap_axis(fit)),
            range=base.padded(lower, upper, 0, share=0.08),
        ),
        base.shortened(", less ".join(_names(fit, answer)), 90),
        shapes,
    )
